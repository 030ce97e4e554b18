"""Import the essays and freeze the sample."""
