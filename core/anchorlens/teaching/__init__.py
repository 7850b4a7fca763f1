"""What the lesson pages compute, the biLM's trainer, and the six tasks."""
