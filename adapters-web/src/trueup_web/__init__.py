"""Serves and captures web apps. It has no public names."""
