"""Measures a page against its design. It has no public names."""
