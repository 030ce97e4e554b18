"""Send essays to teachers, and record their scores."""
