"""The JSX tags that made a page's elements."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from attrs import frozen

from trueup import TextFile
from trueup_styles._css.model import LINE_END
from trueup_styles._records import Creation, Creator
from trueup_web.internal import Document, Tag

_MAX_SHIFT = 40
"""Lines that Vite's React plugin may put at the top of a file before it numbers the tags."""


class Module:
    """A script of the project."""

    def __init__(self, file: Path, source: TextFile) -> None:
        self.file, self.source = file, source
        self.document = Document(source.text, file.suffix if file.suffix in (".ts", ".tsx") else ".jsx")
        self._starts = [0, *(match.end() for match in LINE_END.finditer(source.text))]

    def line(self, offset: int) -> int:
        return bisect(self._starts, offset)

    def tag_at(self, line: int, column: int, *, exactly: bool) -> Tag | None:
        """The tag at a position, or unless `exactly` the last before it on the line. Both count from 0."""
        if not 0 <= line < len(self._starts):
            return None
        offset = self._starts[line] + column
        first = offset if exactly else self._starts[line]
        return next((tag for tag in reversed(self.document.tags) if first <= tag.start <= offset), None)


@frozen
class Made:
    """A JSX tag that made an element, with its module."""

    module: Module
    tag: Tag
    takes_class: bool

    @property
    def is_component(self) -> bool:
        return not self.tag.name.islower() or "." in self.tag.name

    @property
    def attributes_end(self) -> int:
        """Where a new attribute goes."""
        opening = self.module.source.text[self.tag.start : self.tag.content or self.tag.end]
        return self.tag.start + len(opening.removesuffix(">").removesuffix("/").rstrip())


@lru_cache(maxsize=2048)
def module_of(file: Path, source: TextFile) -> Module:
    return Module(file, source)


def chains_of(creation: Creation, folder: Path, root: Path) -> list[list[Made]]:
    """The tags of each of the page's chains of creators, innermost first."""
    by_file: dict[str, list[tuple[int, Creator]]] = defaultdict(list)
    for number, creator in enumerate(creation["creators"]):
        by_file[creator["file"]].append((number, creator))
    made = {}
    for name, creators in by_file.items():
        if file := _file_of(name, folder, root):
            module = module_of(file, TextFile.read(file))
            shift = _shift(module, [creator for _, creator in creators]) if creators[0][1]["is_shifted"] else 0
            for number, place in creators:
                if tag := module.tag_at(place["line"] - shift, place["column"], exactly=place["is_shifted"]):
                    made[number] = Made(module, tag, place["takes_class"])
    return [[*dict.fromkeys(made[number] for number in chain if number in made)] for chain in creation["chains"]]


def _file_of(name: str, folder: Path, root: Path) -> Path | None:
    """The file that a bundler's name stands for: a path, a URL, or a path under the bundler's own prefix."""
    parts = Path(unquote(name)).parts
    files = (home.joinpath(*parts[start:]).resolve() for start in range(len(parts)) for home in (folder, root))
    return next((file for file in files if file.is_relative_to(root) and file.is_file()), None)


def _shift(module: Module, creators: Sequence[Creator]) -> int:
    def hits(shift: int) -> int:
        return sum(
            bool(module.tag_at(creator["line"] - shift, creator["column"], exactly=True)) for creator in creators
        )

    return max(range(_MAX_SHIFT), key=hits)
