"""Kinds of source file, by how their names end."""

STYLESHEETS = (".css", ".scss", ".sass", ".less", ".styl", ".pcss", ".postcss")
MARKUP = (".html", ".htm", ".jsx", ".tsx", ".js", ".ts", ".vue", ".svelte", ".astro", ".php", ".erb", ".njk", ".hbs")
"""Pages, templates, components, and scripts that may hold tags."""
