"""The table of benchmarks, and scoring pairs."""
