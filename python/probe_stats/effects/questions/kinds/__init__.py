"""A module for each question. None loads a statistics library until it is answered."""
