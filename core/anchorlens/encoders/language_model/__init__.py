"""ELMo as a language model: its training text, its output layer, the trainer, and the folder that it writes."""
