"""A study on disk: its settings, its append-only records, and their migration."""
