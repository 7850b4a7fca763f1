"""ELMo as a language model: its training text, its output layer, and the trainer."""
