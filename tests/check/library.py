"""A small site with a dark theme, a menu, a dialog, a form and a table of loans."""

FRAME = """<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<link rel="stylesheet" href="/site.css">
<header><a href="/">Library</a> <a href="/loans.html">Loans</a> <a href="/logout">Sign out</a>
<button class="burger" aria-label="Menu"><svg viewBox="0 0 8 8" width="16"><path d="M0 3h8v2H0z"/></svg></button>
<nav class="drawer"><a href="/loans.html">Renewals</a></nav></header>
<main>{}</main><script src="/site.js"></script></html>
"""
CSS = """:root { --ink: #222222; --paper: #ffffff; }
html.dark { --ink: #eeeeee; --paper: #111111; }
body { margin: 0; font: 16px/24px sans-serif; color: var(--ink); background: var(--paper); }
header { position: relative; padding: 12px; }
header > a { color: inherit; }
.drawer a { color: inherit; }
main { max-width: 700px; margin: auto; }
.burger { border: 0; background: #dddddd; }
.drawer { display: none; position: absolute; top: 100%; background: var(--paper); }
.drawer.open { display: block; }
.shelf { padding: 16px; background: var(--paper); }
.action { border: 0; color: #ffffff; background-color: #115522; }
.action:hover { background-color: #227744; }
.action:focus-visible { outline: 2px solid #cc6600; }
.banner { padding: 8px; }
.slip { padding: 12px; }
.rules a { color: inherit; }
dialog { width: min(300px, 80vw); }
input { border: 2px solid #888888; }
input.wrong { border-color: #cc0000; }
.returned { background: #226622; color: #ffffff; }
.overdue { background: #aa1111; color: #ffffff; }
@media (max-width: 600px) { main { padding: 8px; } }
"""
SCRIPT = """const drawer = document.querySelector(".drawer");
document.querySelector(".burger").onclick = () => drawer.classList.toggle("open");
document.querySelector(".banner")?.addEventListener("click", () => (document.querySelector(".banner").hidden = true));
addEventListener("input", ({ target }) => target.classList.toggle("wrong", !target.value));
document.documentElement.classList.toggle("dark", localStorage.theme === "dark");
"""
HOME = """<p class="banner">Closed on Monday.</p>
<section class="shelf"><h1>New books</h1><button class="action">Reserve</button></section>
<input aria-label="Title">
<p class="rules">Read <a href="/loans.html">the rules</a> first.</p>
<dialog><div class="slip"><p>We keep a book at the desk for one week after it comes in.</p></div></dialog>"""
LOANS = '<ul><li><b class="returned">Returned</b></li><li><b class="overdue">Overdue</b></li></ul>'
FILES = {"index.html": FRAME.format(HOME), "loans.html": FRAME.format(LOANS), "site.css": CSS, "site.js": SCRIPT}


def edit(file, *pairs):
    text = file.read_text()
    for old, new in pairs:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    file.write_text(text)


def line_of(words, text=CSS):
    [number] = [number for number, line in enumerate(text.splitlines(), 1) if words in line]
    return number
