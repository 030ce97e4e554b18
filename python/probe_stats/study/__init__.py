"""The study folder: its settings, append-only records and registration."""
