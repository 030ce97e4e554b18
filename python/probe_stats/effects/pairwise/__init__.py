"""Win rates, flip rates and position bias, when a judge compares a variant with its original."""
