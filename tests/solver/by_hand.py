"""Small pages with an HTML design."""

HEAD = '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="style.css">'
BASE = "body {\n  margin: 0;\n  font: 16px/24px sans-serif;\n}\n\n"
SIZES = [{"name": "desktop", "viewport_width": 1200}, {"name": "phone", "viewport_width": 375}]
