"""DataFrame in, result out. Knows nothing of studies or LLMs."""
