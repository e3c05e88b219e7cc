"""Applies the edits in the private copy to the user's files, and undoes them."""
