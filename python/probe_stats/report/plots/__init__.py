"""Figures, drawn with matplotlib, which loads only when one is asked for."""
