"""Our own answer to `trueup_writers`: stylesheets, and the `<style>` blocks of pages and components."""

import re
from pathlib import Path
from typing import Literal

from trueup import Writer
from trueup_styles._css.template_tags import without_tags

SYNTAXES: dict[str, Literal["css", "scss", "less"]] = {
    "css": "css",
    "pcss": "css",
    "postcss": "css",
    "scss": "scss",
    "less": "less",
}
_WITH_BLOCKS = re.compile(r"\.(html?|vue|svelte|astro|php|erb|ejs|njk|hbs|twig|liquid|jinja2?|j2)", re.IGNORECASE)
_BLOCK = re.compile(
    r"""<!--.*?-->|<script\b[^>]*(?<!/)>.*?</script\s*>|<style\b((?:"[^"]*"|'[^']*'|\{[^<>]*\}|[^>])*+)(?<!/)>(.*?)</style\s*>""",
    re.IGNORECASE | re.DOTALL,
)
_LANGUAGE = re.compile(r"""\blang\s*=\s*["']?(\w+)""")
_COMPONENTS = (".vue", ".svelte", ".astro")


def writers_of(file: Path, text: str) -> list[Writer] | None:
    if syntax := SYNTAXES.get(file.suffix[1:].lower()):
        return [Writer(start=0, end=len(text), styles=text, syntax=syntax)]
    if not _WITH_BLOCKS.fullmatch(file.suffix):
        return None
    writers = []
    for block in _BLOCK.finditer(text):
        language = _LANGUAGE.search(block[1] or "")
        if block[2] and (syntax := SYNTAXES.get(language[1] if language else "css")):
            writer = Writer(start=block.start(2), end=block.end(2), styles=block[2], syntax=syntax)
            writers.append(writer if file.suffix.lower() in _COMPONENTS else without_tags(writer))
    return writers
