"""Turns a call into a run: plans it, serves and measures the app, and stores the evidence."""
