"""The gate that reads inside files. It has no public names."""
