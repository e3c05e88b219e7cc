"""Where the design is the app's own approved look, puts back the styles that have changed since."""
