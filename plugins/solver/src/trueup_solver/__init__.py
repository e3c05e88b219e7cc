"""The built-in worker. It has no public names."""
