"""The local site: a second thin face on the steps. It parses a form, calls a step, and shows."""
