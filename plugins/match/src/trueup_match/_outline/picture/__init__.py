"""Reads the items of an outline from a picture, with no help from an app."""
