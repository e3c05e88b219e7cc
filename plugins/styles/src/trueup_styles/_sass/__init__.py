"""Sass and Less."""
