"""Contextual models that encode usages as embeddings. `spec`, `service`, `queue` and `cache` import without torch."""
