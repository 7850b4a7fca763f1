"""Reproduces the paper's tables, the probes and the recipe search. It is not in the wheel."""
