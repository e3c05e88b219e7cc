"""What a check finds. These are values: `_sentences.py` puts them into words."""

from pathlib import Path
from typing import Literal, TypeAlias

from attrs import field, frozen

Scheme: TypeAlias = Literal["light", "dark"]
Kind: TypeAlias = Literal[
    "sideways-scroll", "overlap", "hidden", "removed", "overflow", "cut-off", "against-edge", "contrast",
    "mark-contrast", "stretched", "off-centre", "state-lost", "states-merged", "stays-shown", "collapsed",
    "unreachable",
    "unmarked", "page-error", "page-fails", "app-fails",
]  # fmt: skip


@frozen
class Contrast:
    ratio: float
    ink: str
    ground: str


@frozen
class Harm:
    """One way in which a view is worse. Two harms that differ only in `amount` are equal."""

    kind: Kind
    key: str = ""
    """The subject's words, a newline, and its number among the things with these words."""
    amount: float = field(default=0, eq=False)
    """Pixels, or a ratio of contrast."""
    contrast: Contrast | None = field(default=None, eq=False)
    other: str = ""
    """The thing that its subject now looks like, or the state that no longer shows."""

    @property
    def subject(self) -> str:
        return self.key.rpartition("\n")[0] or self.key


@frozen
class State:
    name: str
    """`hover`, `active`, `focus`, `open`, or a simple selector."""
    element: str
    is_on: bool = True


@frozen
class View:
    page: str
    width: int
    scheme: Scheme = "light"
    state: State | None = None


@frozen(kw_only=True)
class PageEdit:
    """A difference in what the browser was sent."""

    kind: Literal["style", "attribute", "content", "untraced"]
    subject: str
    """A selector, or what an element is called."""
    context: str = ""
    """The at-rules around a rule, or more words that identify an element."""
    property: str
    was: str | None
    now: str | None
    can_take_back: bool = False


@frozen(kw_only=True)
class Sighting:
    """An edit that shows, or a harm, on one page."""

    harm: Harm | None = None
    edit: PageEdit | None = None
    """For a harm, the edit that is to blame."""
    source: str | None = None
    """`file:line` of that edit, or the file alone if the line is in doubt."""
    element: str = ""
    views: tuple[View, ...]
    picture: Path | None = None
    """A picture of the first view: before on the left, and after on the right."""
    accepted: str | None = None
    """The reason given, if the team has accepted this regression."""

    @property
    def whole_rule(self) -> object:
        """A key shared by the declarations that one rule gains, or loses. `None` for anything else."""
        edit = self.edit
        if self.harm or not (edit and self.source) or edit.kind != "style" or (edit.was and edit.now):
            return None
        return self.source.partition(":")[0], edit.subject, edit.context, edit.was is None

    @property
    def cause(self) -> object:
        """A key shared by all the sightings that are reported as one."""
        has_line = bool(self.source and self.source.rpartition(":")[2].isdigit())
        is_of_rule = self.edit and self.edit.kind == "style" and not has_line
        state = self.harm.other if self.harm and self.harm.kind == "state-lost" else ""
        return self.harm and self.harm.kind, state, self.source, self.edit if is_of_rule else None


@frozen(kw_only=True)
class PageResult:
    page: str
    fate: Literal["compared", "same", "out of reach", "added", "removed", "failed", "dead link", "copy"]
    views: tuple[View, ...] = ()
    """The views that were compared at rest."""
    states: int = 0
    sightings: tuple[Sighting, ...] = ()


@frozen(kw_only=True)
class LogicChange:
    source: str
    reason: str


@frozen(kw_only=True)
class Result:
    subject: str
    base: str
    """The commit that was compared with."""
    files: tuple[str, ...] = ()
    pages: tuple[PageResult, ...] = ()
    logic: tuple[LogicChange, ...] = ()
    scores: tuple[int | None, int | None] = (None, None)
    """The score against the designs, before and after."""
    not_checked: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
