"""From a study's records to its tables and report."""
