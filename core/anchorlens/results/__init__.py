"""Reads the shipped figures, and turns them into the tables and sentences of the Results and Layers pages."""
