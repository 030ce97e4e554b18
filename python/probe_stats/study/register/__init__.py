"""Choose the size of the study, and register its design."""
