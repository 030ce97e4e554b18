"""Validate the judges, and have them score."""
