"""The paired effects of conditions, from a table of scores to verdicts."""
