"""A stylesheet's source, as blocks of declarations that know their place in the text."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from attrs import field, frozen

from trueup import TextFile, Writer

LINE_END = re.compile(r"\r\n|[\r\n\f]")


@frozen(kw_only=True)
class Declaration:
    name: str
    value: str
    """As written, without `!important`. Where the source is not CSS, it is the CSS that stands for it."""
    important: bool = False
    line: int
    start: int = 0
    value_start: int = 0
    end: int = 0
    """The offset of its end, past the semicolon if there is one."""
    file: Path | None = None
    """The file that `line` is in, if that is not the block's."""
    spelled: str = ""
    """What the source calls it, if not `name`: `$gap`, say."""


@frozen
class Line:
    """A declaration as it should be after an edit. `origin` is the source's own, or `None` for a new one."""

    name: str
    value: str
    origin: Declaration | None = None

    def __str__(self) -> str:
        return f"{self.name}:{self.value}{'!important' if self.origin and self.origin.important else ''};"


class Dialect:
    """What the source syntax of a block can express. This base class is for plain CSS, which can express anything."""

    is_read_unseen = False
    """Whether it sets a value that a library's rules read, as a theme does."""

    def css(self, lines: Iterable[Line]) -> str:
        """The CSS that gives the block's rule in the page the effect of `lines`."""
        return "".join(map(str, lines))

    def steps(self, name: str) -> Sequence[float]:
        """The lengths in pixels that the syntax has names for, for the property `name`."""
        return ()

    def takes(self, name: str) -> bool:
        """Whether a declaration of the property `name` can be added."""
        return True

    def settled(self, block: "Block", lines: list[Line]) -> list[Line]:
        """The declarations that the block would really have if `lines` were written."""
        return lines

    def is_off_scale(self, name: str, pixels: float) -> bool:
        """Whether this length has no name on the property's scale, and so would be written as a literal."""
        return False


@frozen(kw_only=True)
class Placement:
    """Where a rule goes that the source does not have yet."""

    near: str
    """The id of the block that the new rule must override."""
    after: "Block | None"
    """The rule after which it goes, or `None` for the end of the sheet."""
    query: str
    """The `@media` that it is to be wrapped in there."""


@frozen(kw_only=True, eq=False)
class Block:
    """An unbroken run of declarations. A rule has one, and one more for each run that follows a nested rule."""

    id: str
    file: Path
    selector: str
    label: str = ""
    """A name for the block, if it is not a CSS rule."""
    conditions: tuple[str, ...] = ()
    """The at-rules around it, outermost first."""
    line: int
    start: int = 0
    declarations: tuple[Declaration, ...]
    call: tuple[int, int] | None = None
    """Where its last `@include` or `@apply` is. A declaration that is to win must follow that."""
    is_template: bool = False
    """Whether it is in a mixin or a loop."""
    dialect: Dialect = field(factory=Dialect)
    placement: Placement | None = None
    query: str = ""
    """The `@media` that its conditions stand for, if they are not CSS."""
    is_unwritten: bool = False
    """Whether an attribute must first be added to the source to hold this block."""

    @property
    def lines(self) -> list[Line]:
        return [Line(declaration.name, declaration.value, declaration) for declaration in self.declarations]


@frozen(cache_hash=True)
class Stretch:
    """A part of a file that holds styles. Offsets count from the start of `writer.styles`."""

    file: Path
    source: TextFile
    writer: Writer

    @classmethod
    def whole(cls, file: Path, source: TextFile) -> "Stretch":
        return cls(file, source, Writer(start=0, end=len(source.text), styles=source.text))

    @property
    def key(self) -> Path:
        return Path(f"{self.file}?{self.writer.start}") if self.writer.start else self.file

    @property
    def line(self) -> int:
        return 1 + len(LINE_END.findall(self.source.text, 0, self.writer.start))


class Splice(NamedTuple):
    stretch: Stretch
    start: int
    end: int
    text: str

    @classmethod
    def of_file(cls, file: Path, source: TextFile, start: int, end: int, text: str) -> "Splice":
        """A splice whose offsets count from the start of the file."""
        stretch = Stretch(file, source, Writer(start=start, end=end, styles=source.text[start:end]))
        return cls(stretch, 0, end - start, text)


Edited = Mapping[Block, Sequence[Line]]


@frozen(kw_only=True, eq=False)
class Stylesheet:
    key: Path
    """The file's path, with a `?` suffix if the file has other sheets too. The blocks' ids start with it."""
    stretch: Stretch
    blocks: tuple[Block, ...]
    imports: tuple[str, ...] = ()
    statements: tuple[tuple[int, int], ...] = ()
    """For Sass and Less: the spans in which variables are set, and mixins are called or declared."""
    rewrite: Callable[[Edited], Iterable[Splice]] | None = field(default=None, repr=False)
    """Writes edits if the source is not plain CSS. It is given all edited blocks, and writes this sheet's."""
    queries: tuple[str, ...] = ()
    within_query: Callable[[Block, str, int], Block | None] | None = field(default=None, repr=False)
    """For a source with its own breakpoints: makes the block for one of `queries`, from the block that it overrides and
    a number. `rewrite` then writes that block too.
    """

    @property
    def file(self) -> Path:
        return self.stretch.file

    @property
    def source(self) -> TextFile:
        return self.stretch.source
