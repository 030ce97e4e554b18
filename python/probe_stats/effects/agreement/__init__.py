"""How well one set of scores agrees with another."""
