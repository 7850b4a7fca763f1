"""Corpus formats. Each is one module here, and one line in `registry.FORMATS`."""
