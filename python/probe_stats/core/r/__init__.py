"""R, in a worker process."""
