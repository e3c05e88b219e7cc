"""Gates and judges each round of edits, and keeps the edits that pass."""
