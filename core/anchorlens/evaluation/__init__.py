"""From pairs to verdicts: systems, scoring, thresholds, metrics, flips, slices and sweeps."""
