"""The private copy of a project."""
