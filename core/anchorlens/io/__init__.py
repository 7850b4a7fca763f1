"""Bytes to text, tables and documents; atomic writes, stored formats, SQLite, downloads and progress."""
