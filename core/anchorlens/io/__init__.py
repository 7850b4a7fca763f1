"""Files in and out: bytes to text, tables and documents."""
