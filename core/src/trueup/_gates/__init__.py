"""Decides which changes may stay."""
