"""A table of scores in, effects out. Knows nothing of studies or LLMs."""
