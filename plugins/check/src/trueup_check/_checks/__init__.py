"""The critic that needs no design."""
