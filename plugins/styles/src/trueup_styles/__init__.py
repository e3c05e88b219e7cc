"""Traces an element's styles to their source, and edits them there."""
