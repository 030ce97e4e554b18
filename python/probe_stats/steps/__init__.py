"""The steps of a study, a folder each. A step returns a result and prints nothing."""
