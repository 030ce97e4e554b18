"""Offline pages and workbooks that people fill in."""
