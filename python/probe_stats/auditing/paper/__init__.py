"""All the models of a paper: its script or saved fits, and the numbers that it prints."""
