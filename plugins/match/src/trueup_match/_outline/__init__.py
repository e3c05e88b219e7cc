"""Says what a design is, as a tree that is exact enough to write the CSS from."""
