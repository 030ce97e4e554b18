"""A module for each kind of judge. The registry finds whatever lies here."""
