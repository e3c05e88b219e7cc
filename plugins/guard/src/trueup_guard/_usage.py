"""What a project's scripts and tests rely on in its markup: classes, and text. Found by patterns, in any language."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from pathlib import Path

from attrs import Factory, astuple, define

from trueup import TextFile, TrueupError
from trueup.internal import source_files
from trueup_guard._allowlists.web import PLAIN_TAGS, STYLESHEET, UTILITY_CLASS
from trueup_guard._hiding import display_rules
from trueup_guard._walks import Walk, walk_in

_CODE = re.compile(r"(?<!\.min)\.([cm]?[jt]sx?|vue|svelte|astro|html?|py|rb|php|erb|ejs|hbs|twig|njk|j2|jinja2?|dart)$")
_TEST = re.compile(r"(^|/)(tests?[/._]|(__tests__|specs?|e2e|cypress|integration_test)/)|[._](tests?|spec|cy)\.")
_MAX_BYTES = 500_000
"""A larger script is a bundle."""

_STRING = r"""(?P<quote>["'`])(?P<text>[^\n]{1,200}?)(?P=quote)"""
# A string before `: {` is a selector in a style object.
# One after `t` is the key of a translation.
_LITERAL = re.compile(rf"(?<=[(=,:\[\s])(?<!\bt[( ]){_STRING}(?!\s*:\s*\{{)")
_SELECTOR = re.compile(r"""[\w\s.#>+~*,:()\[\]="'^$|\\-]+""")
_TAGS = "|".join(
    sorted({*PLAIN_TAGS, "a", "button", "details", "dialog", "form", "input", "label", "select", "textarea"})
)
_COMPOUND = re.compile(rf"(?:(?:^|[\s>+~,(])(?:{_TAGS})?|[\])])((?:[.#][a-zA-Z_](?:[\w-]|\\+.)*)+)")
_BY_CLASS = re.compile(
    r"(?:getElementsByClassName\(|By\.className\(|By\.CLASS_NAME,|(?:toHaveClass|to_have_class)\(|have\.class.,)\s*"
    + _STRING
)
_BY_ID = re.compile(rf"getElementById\(\s*{_STRING}")
_TOGGLED = re.compile(
    r"(?:classList\.(?:add|remove|toggle|contains|replace)|\.(?:add|remove|toggle|has)Class)\(([^()]*)"
)
_READ = re.compile(
    r"(?<!\w)(\w*+)!?\??\.(?:(?:textContent|innerText|innerHTML)\b(?!\s*\+?=[^=])|(?:text|html|inner_text)\(\))"
)
_COMPARED = re.compile(rf"(?:[=!]==?|\.(?:includes|startsWith|endsWith)\()\s*{_STRING}")
_SOUGHT = re.compile(
    r"(?:[bB]y_?(?i:(?:label|placeholder|alt)?_?text|label|placeholder|title)\(|\bname\s*[:=]|has_?[tT]ext\s*[:=]"
    r"|\.contains\(|to_?(?i:(?:have|contain)_?text(?:content)?)\(|assertContains\(\w+,|assertSee\(|find\.text\("
    r"|(?:click_(?:on|link|button)|have_(?:content|text)|assert_text)[( ])"
    r"""\s*(?P<quote>["'`/])(?P<text>.{2,200}?)(?P=quote)"""
    r"""|["']text=(?P<bare>[^"'\n]+)"""
)
STYLE_BLOCK = re.compile(r"<style\b[^>]*>(.*?)</style>", re.S)
CLASS_SELECTOR = re.compile(r"\.([a-zA-Z_][\w-]*)")
_CHOSEN_CLASS = re.compile(
    r"""(?:\?|&&|\belse)\s*["']([\w -]+)["'](?:\s*:\s*["']([\w -]+)["'])?|["']([\w -]+)["']\s+(?:if|unless)\b"""
    r"""|\bclass[:.]([\w-]+)|(?:\?|&&)\s*\w+\.(\w+)"""
    r"""|(?:\b(?:if|unless)\b[^{}<>]{1,200}|else\s*)(?:%[}>]|\}\})([\w -]+)[{<]"""
)
_CLASS_OBJECT = re.compile(r"""(?::class|\[ngClass\])="([^"]*)\"""")
_CHILD_SELECTOR = re.compile(r"""(?:querySelector(?:All)?|\$|find|locator)\(\s*["'`]([^"'`\n]*[>+~][^"'`\n]*)""")


@define
class Usage:
    """What scripts and tests rely on. Each dictionary of names maps them to the file that relies on them."""

    selected: dict[str, str] = Factory(dict)
    """Classes by which elements are found."""
    toggled: dict[str, str] = Factory(dict)
    """Classes that stand for a state."""
    read: dict[str, str] = Factory(dict)
    """`.class` and `#id` of the elements whose text is read."""
    sought: dict[str, str] = Factory(dict)
    """Words that are looked for, in lower case."""
    ids: set[str] = Factory(set)
    """Ids by which elements are found."""
    walks: dict[str, Walk] = Factory(dict)
    """By `.class` and `#id`: how scripts go on from that element to others."""
    switches: set[str] = Factory(set)
    """Classes by which a stylesheet hides an element, or shows it again."""
    chosen: set[str] = Factory(set)
    """Classes that a condition chooses."""
    tested_utilities: list[tuple[str, set[str], set[str]]] = Factory(list)
    """A test, the utility classes that it looks for, and its words. They bind only the files that it names."""
    path: str = ""
    """The path of the file that is being judged."""

    def add_styles(self, stylesheet: str) -> None:
        rules = [(set(CLASS_SELECTOR.findall(selector)), hides) for selector, hides, _ in display_rules(stylesheet)]
        hiding = {name for names, hides in rules if hides for name in names}
        self.switches |= hiding | {name for names, _ in rules if names & hiding for name in names}

    def add(self, path: str, code: str) -> None:
        names = set(_selected(code))
        self.ids |= {name[1:] for name in names if name[0] == "#"}
        for name, walk in _walks(code, names):
            self.walks[name] = self.walks.get(name, Walk()) | walk
        for stylesheet in STYLE_BLOCK.findall(code):
            self.add_styles(stylesheet)
        choices = [*map(" ".join, _CHOSEN_CLASS.findall(code)), *_CLASS_OBJECT.findall(code)]
        self.chosen |= set(re.findall(r"[\w-]+", " ".join(choices)))
        classes = {name[1:] for name in names if name[0] == "."}
        if _TEST.search(path):
            utilities = set(filter(UTILITY_CLASS.fullmatch, classes))
            self.tested_utilities += [(path, utilities, set(re.findall(r"[\w-]+", code)))] * bool(utilities)
            classes -= utilities
        self.selected |= dict.fromkeys(classes, path)
        for arguments in _TOGGLED.findall(code):
            self.toggled |= {name: path for _, text in re.findall(_STRING, arguments) for name in text.split()}
        reads = list(_READ.finditer(code))
        self.read |= {name: path for read in reads for name in _receivers(read, code) or names}
        found = _SOUGHT.finditer(code) if _TEST.search(path) else _COMPARED.finditer(code) if reads else ()
        self.sought |= {(match["text"] or match["bare"]).strip("^$").casefold(): path for match in found}

    def including(self, path: str, code: str) -> "Usage":
        wider = Usage(*map(copy, astuple(self, recurse=False)))
        wider.add(path, code)
        wider.path = path
        file = Path(path)
        name = file.parent.name if file.stem in {"index", "page"} else file.name.partition(".")[0]
        for test, utilities, words in self.tested_utilities:
            wider.selected |= dict.fromkeys(utilities, test) if name in words else {}
        return wider


def usage_in(root: Path) -> Usage:
    usage = Usage()
    for file in source_files(root):
        with suppress(OSError, TrueupError):
            is_stylesheet = STYLESHEET.search(file.name) and ".min." not in file.name
            if (is_stylesheet or _CODE.search(file.name)) and file.is_file() and file.stat().st_size <= _MAX_BYTES:
                text = TextFile.read(file).text
                if is_stylesheet:
                    usage.add_styles(text)
                else:
                    usage.add(file.relative_to(root).as_posix(), text)
    return usage


def _walks(code: str, names: set[str]) -> Iterator[tuple[str, Walk]]:
    """Each DOM walk, with the selector it starts at: what its line selects, or else the last one above it."""
    if names and walk_in(code):
        starts: set[str] = set()
        for line in code.splitlines():
            starts = set(_selected(line)) or starts
            if walk := walk_in(line):
                receivers = re.findall(r"\b(\w++)[?!]?\.(?:parent|closest|next|prev|siblings)", line)
                held = {name for receiver in receivers for name in _held_by(receiver, code)}
                yield from ((name, walk) for name in held or starts)
    for selector in _CHILD_SELECTOR.findall(code):
        for combinator, compound in re.findall(r"([>+~])\s*([^\s>+~,]+)", selector):
            walk = Walk(parents=1) if combinator == ">" else Walk(to_sibling=True)
            yield from ((name, walk) for name in re.findall(r"[.#][\w-]+", compound))


def _selected(code: str) -> Iterator[str]:
    """The classes and ids that code selects. Any selector-like string counts, as libraries take them anywhere."""
    for literal in _LITERAL.finditer(code):
        if _SELECTOR.fullmatch(text := re.sub(r"\$\{[^}]*\}", "*", literal["text"])):
            for compound in _COMPOUND.findall(text):
                yield from (name.replace("\\", "") for name in re.findall(r"[.#](?:[\w-]|\\+.)+", compound))
    yield from (f".{name}" for found in _BY_CLASS.finditer(code) for name in found["text"].split())
    yield from (f"#{found['text']}" for found in _BY_ID.finditer(code))


def _receivers(read: re.Match[str], code: str) -> set[str]:
    """The elements whose text is read there. Empty if that cannot be told."""
    if read[1]:
        return _held_by(read[1], code)
    call = code[max(code.rfind("(", 0, read.start()) - len("getElementById"), 0) : read.start()]
    return set(_selected(call))


def _held_by(variable: str, code: str) -> set[str]:
    assigned = re.findall(rf"\b{variable}\b(?:\s*:[^=\n]+)?\s*(?:=(?![=>])|\bof\b)([^\n;]*)", code)
    return {name for value in assigned for name in _selected(f" {value}")}
