"""A module for each kind of perturbation. The registry finds whatever lies here."""
