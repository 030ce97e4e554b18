"""Send the variants to a reviewer, and record the decisions."""
