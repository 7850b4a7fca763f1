"""Plumbing that knows nothing of words or models: files, paths, progress, vectors and statistics."""
