"""Tailwind classes and themes."""
