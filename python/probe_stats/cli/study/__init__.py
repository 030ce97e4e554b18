"""The commands for a study's steps."""
