"""Providers, one call, retries, prices and the budget."""
