"""Words and their usages: neighbours, maps, explanations, senses and change."""
