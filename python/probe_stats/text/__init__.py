"""Length, idioms and connectives, per language."""
