"""Design tokens. It has no public names."""
