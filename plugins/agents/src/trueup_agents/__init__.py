"""Coding agents as workers. It has no public names."""
