"""Whether a grader can be trusted: the figures and the fixed rules of the card."""
