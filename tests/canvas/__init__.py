"""A package, so that its tests can share a hub."""
