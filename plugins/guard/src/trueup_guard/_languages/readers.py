"""Which reader a file's name calls for."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from attrs import evolve, frozen

from trueup_guard._allowlists.web import COLOUR_OR_LENGTH, THEME_FILE
from trueup_guard._languages.dart import read_dart
from trueup_guard._languages.essentials import new_label_ids
from trueup_guard._languages.markup import read_document, read_string
from trueup_guard._languages.scope import Caption, Condition, Context, Essential, Scope, Text
from trueup_guard._languages.script import Script, parse_script
from trueup_guard._languages.style_values import styling_names
from trueup_guard._languages.svg import read_svg
from trueup_guard._languages.syntax import Grammar
from trueup_guard._languages.template_masks import Dialect
from trueup_guard._parts import Part
from trueup_guard._usage import Usage

_Read: TypeAlias = Callable[[bytes, Scope], Part]


@frozen
class Reading:
    logic: Part
    flaws: tuple[int, ...]
    texts: tuple[Text, ...]
    essentials: tuple[Essential, ...]
    captions: tuple[Caption, ...]
    subjects: frozenset[str]
    conditions: Counter[Condition]
    source: str
    usage: Usage


def _script(grammar: Grammar, data: bytes, scope: Scope) -> Part:
    return Script(parse_script(data, 1, grammar), scope).program()


def _document(dialect: Dialect, data: bytes, scope: Scope) -> Part:
    return read_document(data, dialect, scope)


_PAGES = (".html", ".htm", ".php", ".erb", ".ejs", ".hbs", ".handlebars", ".mustache")
_JINJA_LIKE = (".jinja", ".jinja2", ".j2", ".njk", ".twig", ".liquid")
_READERS: dict[tuple[str, ...], _Read] = {
    (".js", ".jsx", ".mjs", ".cjs", ".tsx"): partial(_script, "tsx"),
    (".ts", ".mts", ".cts"): partial(_script, "typescript"),
    (".vue",): partial(_document, "vue"),
    (".svelte",): partial(_document, "svelte"),
    (".astro",): partial(_document, "astro"),
    (".blade.php",): partial(_document, "blade"),
    _PAGES + _JINJA_LIKE: partial(_document, "html"),
    (".svg",): lambda data, _: read_svg(data),
    (".dart",): read_dart,
}


def reader_for(path: str) -> Callable[[Context, str], Reading] | None:
    name, is_theme = path.rpartition("/")[2].lower(), bool(THEME_FILE.search(path))
    stem, _, suffix = name.rpartition(".")
    inner = stem.rpartition(".")[2] if "." in stem else ""
    # `app.js.erb` is a template, but not of HTML.
    if f".{suffix}" in _PAGES[2:] + _JINJA_LIKE and inner in {"js", "ts", "json", "py", "rb", "sh", "yml", "yaml"}:
        return None
    reader = next(
        (partial(_read, read, is_theme) for endings, read in _READERS.items() if name.endswith(endings)), None
    )
    if reader and stem == "tailwind.config":
        return lambda context, text: evolve(reader(context, COLOUR_OR_LENGTH.sub(r"\1\1", text)), source=text)
    return reader


def _read(read: _Read, is_theme: bool, context: Context, text: str) -> Reading:
    data = text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="backslashreplace")
    names = styling_names(text)
    new_scope = partial(
        Scope, read_string, context, is_theme, label_ids=new_label_ids(context.old_text, text), styling_names=names
    )
    logic = read(data, scope := new_scope())
    while misjudged := scope.constants & scope.used:
        logic = read(data, scope := new_scope(barred=scope.barred | misjudged))
    if context.old_conditions is not None and (added := _added(context.old_conditions, scope.conditions)):
        logic = read(data, scope := new_scope(barred=scope.barred, new_conditions=added))
    found = tuple(scope.flaws), tuple(scope.texts), tuple(scope.essentials), tuple(scope.captions)
    return Reading(logic, *found, frozenset(scope.subjects), scope.conditions, text, context.usage)


def _added(old: Counter[Condition], new: Counter[Condition]) -> frozenset[Condition]:
    """The new conditions. None count if one was lost, or if they cannot be told from restyled old ones."""
    before, after = (Counter(key for key, _ in side.elements()) for side in (old, new))
    unknown = Counter({condition: count for condition, count in new.items() if condition not in old})
    counts, growth = Counter(key for key, _ in unknown.elements()), after - before
    return frozenset(
        () if before - after else (condition for condition in unknown if counts[condition[0]] == growth[condition[0]])
    )
