"""A table in, a result out. Knows nothing of studies or LLMs."""
