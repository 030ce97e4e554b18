"""The commands for any point in a study."""
