"""What goes on between calls: open runs, a browser and a dev server."""
