"""Set a study up without an editor: its settings, its judges, and what it will cost."""
