"""One module per kind of perturbation."""
