"""Where evidence is stored, and for how long."""
