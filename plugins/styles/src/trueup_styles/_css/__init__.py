"""Plain CSS."""
