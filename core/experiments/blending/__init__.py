"""The search for the recipe `blended`, and the study of it and of the topic guide."""
