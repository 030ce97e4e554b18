"""The model to audit: its formula and its data, from a table or a saved fit."""
