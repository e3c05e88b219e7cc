"""HTML, JSX and templates."""
