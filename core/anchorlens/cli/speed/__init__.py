"""The speed benchmark: our extraction beside other ways to do the same work."""
