"""The study behind the Results page: the paper's tables, its controls and claims, and the search for a recipe."""
