"""Lays a screenshot over a picture of its design, piece by piece, and finds what a designer would see differ."""
