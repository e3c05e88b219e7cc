"""Finds the line of a project's markup that an element comes from. It names none rather than guess."""

import html
import os
import re
from bisect import bisect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import anyio
from anyio.to_thread import run_sync
from attrs import frozen

from trueup import Run, TextFile
from trueup.internal import MARKUP, source_files
from trueup_styles._css.model import LINE_END
from trueup_styles._records import Located
from trueup_web.internal import Document, Tag, own_packages

_SKIPPED = {"design", "__tests__"}
_NOT_THE_APP = re.compile(r"\.(min|test|spec|stories)\.")
_MAX_FILES, _LARGEST_FILE = 5000, 500_000
_IDENTIFYING = {
    "id",
    "class",
    "name",
    "type",
    "href",
    "alt",
    "role",
    "for",
    "placeholder",
    "title",
    "aria-label",
    "src",
}
_STATED = re.compile(r"""(?<=>)([^<>{}]+)(?=<)|\b(?:placeholder|value)=(?:"([^"{]+)"|'([^'{]+)')""")
_SPELLINGS = {"classname": "class", "htmlfor": "for"}


@frozen
class _Tag:
    file: str
    line: int
    attributes: Mapping[str, str]
    """The attributes that are literals, and not computed."""
    text: str


class Markup:
    def __init__(self, folder: Path) -> None:
        self._tags: dict[str, list[_Tag]] = {}
        self._texts: list[str] = []
        for file in markup_files(folder := folder.resolve()):
            with suppress(OSError):
                self._texts.append(text := TextFile.read(file).text)
                for name, tag in _tags_in(text, path_from(folder, file)):
                    self._tags.setdefault(name, []).append(tag)

    @cached_property
    def _stated(self) -> set[str]:
        found = (words for text in self._texts for groups in _STATED.findall(text) for words in groups)
        return {" ".join(html.unescape(words).split()) for words in found}

    def states(self, words: str) -> bool:
        """Whether those words are written out in the markup, and so are not data."""
        return " ".join(words.split()) in self._stated

    def source_of(self, seen: Located, page_url: str) -> str | None:
        tags, hint = self._tags.get(seen["tag"], []), seen["hint"]
        if hint:
            tags = [tag for tag in tags if f"/{hint['file']}".endswith("/" + tag.file.replace("../", ""))]
            if tags and hint["line"]:
                return f"{tags[0].file}:{hint['line']}"
        own = [] if hint else [tag for tag in tags if tag.file in page_files(page_url)]
        number, many = seen["ordinal"]
        if len(own) == many and number >= 0 and _likeness(own[number], seen) >= 0:  # the page is its file
            return f"{own[number].file}:{own[number].line}"
        # Other pages of a static site repeat this one's header and footer.
        ranked = sorted(((_likeness(tag, seen), tag in own, n) for n, tag in enumerate(tags)), reverse=True)
        if not ranked or ranked[0][0] < (0 if hint else 1) or (len(ranked) > 1 and ranked[0][:2] == ranked[1][:2]):
            return None
        best = tags[ranked[0][2]]
        return f"{best.file}:{best.line}"


async def markup_of(run: Run) -> Markup:
    if not run.is_review:  # the files change between rounds
        return await run_sync(Markup, run.folder)
    async with run.memo.setdefault("web.reading", anyio.Lock()):
        if "web.markup" not in run.memo:
            run.memo["web.markup"] = await run_sync(Markup, run.folder)
    markup: Markup = run.memo["web.markup"]
    return markup


def page_files(url: str) -> set[str]:
    path = unquote(urlsplit(url).path).strip("/")
    return {path, f"{path}.html", str(PurePosixPath(path, "index.html"))}


def _likeness(tag: _Tag, seen: Located) -> int:
    """How well an element matches a tag's literal attributes and text. Below 0 if anything contradicts it."""
    points = 0
    for name, written in tag.attributes.items():
        value = seen["attributes"].get(name)
        if name == "class" and set(written.split()) <= set((value or "").split()):
            points += len(written.split())
        elif value is not None and (value == written or (name == "src" and value.endswith(written.lstrip("./")))):
            points += name != "type"
        elif name != "src":  # bundlers rename files
            return -1
    if tag.text and not " ".join(seen["text"].split()).startswith(tag.text[:100]):
        return 0 if points else -1  # a script may have changed it
    return points + 2 * bool(tag.text)


def path_from(folder: Path, file: Path) -> str:
    """A file's path from `folder`. One in another package of the workspace starts with `../`."""
    return Path(os.path.relpath(file, folder)).as_posix()


def markup_files(top: Path) -> Iterator[Path]:
    """The markup files under `top`, and in the workspace's packages that it depends on."""

    def is_markup(file: Path) -> bool:
        is_named_so = file.name.lower().endswith(MARKUP) and not _NOT_THE_APP.search(file.name)
        return is_named_so and file.is_file() and file.stat().st_size <= _LARGEST_FILE

    def is_skipped(folder: Path) -> bool:
        return folder.name in _SKIPPED

    files = (file for home in (top, *own_packages(top)) for file in source_files(home, also=is_skipped))
    return islice(filter(is_markup, files), _MAX_FILES)


@lru_cache(maxsize=_MAX_FILES)
def _tags_in(text: str, file: str) -> list[tuple[str, _Tag]]:
    line_ends = [match.end() for match in LINE_END.finditer(text)]

    def described(tag: Tag) -> _Tag:
        after = re.split(r"[<{$]", text[tag.content : tag.content + 200])[0] if tag.content else ""
        is_void = tag.name.lower() in ("img", "input", "hr", "br", "meta", "link", "area")
        words = "" if is_void else " ".join(html.unescape(after).split())
        return _Tag(file, bisect(line_ends, tag.start) + 1, dict(_written(tag, text)), words)

    return [(tag.name.lower(), described(tag)) for tag in Document(text, PurePosixPath(file).suffix).tags]


def _written(tag: Tag, text: str) -> Iterator[tuple[str, str]]:
    for attribute in tag.attributes:
        name, value = (
            _SPELLINGS.get(attribute.name.lower(), attribute.name.lower()),
            text[attribute.start : attribute.end],
        )
        if name in _IDENTIFYING and value and attribute.form != "code" and not re.search(r"[{<]", value):
            yield name, html.unescape(value)
