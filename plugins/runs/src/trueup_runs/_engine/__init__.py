"""Serves an app, and measures it."""
