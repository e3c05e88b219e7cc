"""Gates and judges each round of edits, and keeps all of it that may stay."""
