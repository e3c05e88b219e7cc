"""The values that pass through the hooks."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias

from attrs import field, frozen

from trueup._config.model import Config, Target
from trueup._util.errors import TrueupError

Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, width and height."""
Impact: TypeAlias = Literal["minor", "moderate", "serious", "critical"]


@frozen(kw_only=True)
class Writer:
    """A stretch of a file's text that holds style rules, and the way to write them back."""

    start: int
    end: int
    styles: str
    """The rules, each on the line that it has in the stretch."""
    syntax: Literal["css", "scss", "less"] = "css"
    write: Callable[[str], str] = str
    """Given `styles` with edits made, returns the stretch's new text."""


@frozen(kw_only=True, eq=False)
class Run:
    """One call's work on one project."""

    project: Path
    """The user's folder. Read it, never write to it."""
    folder: Path
    """The same folder in the private copy. Serve this, and edit here."""
    root: Path
    """The top of the private copy: `folder`, or the repository around it."""
    evidence: Path
    """Where pictures and reports go."""
    config: Config
    targets: tuple[Target, ...]
    designs: Mapping[str, tuple[Path, ...]]
    """By target name: its own design, or else all those that the call gave."""
    progress: Callable[[str], None]
    warn: Callable[[str], None]
    is_review: bool = False
    """Whether the call only reports, and so wants all that is wrong, not just what differs from the design."""
    a11y: bool = False
    """Whether accessibility is to be checked."""
    writers: Callable[[Path, str], Sequence[Writer] | None] = lambda file, text: None
    """Asks `trueup_writers` about a file and its text."""
    memo: dict[str, Any] = field(factory=dict)
    """What plugins keep for the length of the run, each under its own name."""
    _hooks: object = None


def original_of(run: Run) -> Path:
    """The folder that `run.root` is a copy of."""
    return [run.project, *run.project.parents][len(run.folder.relative_to(run.root).parts)]


@frozen(kw_only=True)
class Stack:
    """A recognised kind of project, and the config that suits it."""

    name: str
    config: Config
    framework: str = ""
    package_manager: str | None = None
    routes: tuple[str, ...] = ()
    folder: str = ""
    """Where the app is, relative to the project, if it is one package among others."""


@frozen(kw_only=True)
class Design:
    """One screen of a kind of design that a plugin reads."""

    file: Path
    """An HTML page, or a picture."""
    name: str = ""
    """Among several, it is matched to the app's routes by this."""
    width: int | None = None
    picture: Path | None = None
    """For platforms with no browser, if `file` is a page."""
    reference: str = ""
    """What leads to this screen alone, as a target's `design_ref`."""


@frozen(kw_only=True)
class Capture:
    target: Target
    shot: Path
    """A PNG."""
    scale: float = 1
    """Pixels of the shot for each unit of a finding's box."""
    window_width: int | None = None
    """In a box's units, where the shot may be wider or narrower: a page overflows, or only a part is shown."""
    origin: tuple[float, float] = (0, 0)
    """Where the shot starts, if it shows only a part of the screen. Critics give boxes on the whole."""
    fault: str | None = None
    """Why it is not to be scored, though its accessibility can be checked: it is blank, say."""
    masks: tuple[Box, ...] = ()
    """Parts of a shot with no DOM that are not to be compared, such as the system's bars."""
    names: tuple[tuple[Box, str], ...] = ()
    """What the things on a shot with no DOM are called, for findings to name them."""
    live: object = None
    """The adapter's handle on the open screen, valid while the critics run."""
    save_design: Callable[[Path], Awaitable[Path]] | None = None
    """Saves the open screen as a design that is more exact than the shot. It adds the suffix, and returns the file."""
    picture_hidden: "Callable[[Sequence[Problem]], Awaitable[list[Problem]]] | None" = None
    """Returns the problems, with a picture `elsewhere` for those that the shot lacks. A review calls it last."""


@frozen(kw_only=True)
class Finding:
    """One cause of a difference, however many things show it."""

    target: str
    element: str
    property: str
    is_: str
    want: str
    source: str | None = None
    """`file:line` of the rule that decides it, relative to the project."""
    box: Box | None = None
    """Where it is on the capture."""
    count: int = 1
    """How many things show it."""
    layer: str | None = None
    """Its name in the design tool."""
    component: str | None = None
    """The design's component that the layer is part of."""
    link: str | None = None
    """A link to the layer, in the design tool."""
    cost: float | None = field(default=None, eq=False)
    """Its share of the points that the target's score lacks of 100."""
    reason: str | None = field(default=None, eq=False)
    """Why the worker left it. Set at the end of a run."""

    def __str__(self) -> str:
        where = f" ({self.source})" if self.source else ""
        if self.property == "presence":
            fault = "is in the design, but not in the app" if self.is_ == "missing" else "is not in the design"
            return f"{self.element}: {fault}{where}"
        return f"{self.element}: {self.property} is {self.is_}, want {self.want}{where}"


@frozen(kw_only=True)
class Problem:
    """One place where a rule is broken, whatever the design says."""

    rule: str
    impact: Impact
    help: str
    """What the rule asks for."""
    help_url: str | None = None
    element: str = ""
    selector: tuple[str, ...] = ()
    """Leads to the element, with one more part for each frame or shadow root on the way."""
    detail: str = ""
    fix: str | None = None
    """A declaration that would fix it."""
    source: str | None = None
    box: Box | None = None
    of_colour: bool = False
    """Whether colours alone cause it, so that a design may ask for it."""
    elsewhere: tuple[Path, Box] | None = None
    """If the shot does not show it: a PNG that does, and its box there, in pixels."""


@frozen(kw_only=True)
class Critique:
    findings: tuple[Finding, ...] = ()
    """Worst first."""
    score: float | None = None
    """0 to 100, from a critic that measured the capture against a design."""
    design_shot: Path | None = None
    violations: tuple[Problem, ...] | None = None
    """Accessibility violations, from a critic that checked for them. A round that adds a serious one is dropped."""
    problems: tuple[Problem, ...] = ()
    """What else a review should report."""
    faults: tuple[str, ...] = ()
    """Such as page errors, worded alike on every capture. A round that adds one is dropped."""
    controls: tuple[str, ...] = ()
    """One name for each thing that a visitor can operate. A round that loses one is dropped."""
    compared: float | None = None
    """From 0 to 1: the share of the design that the score speaks for."""
    content: tuple[Finding, ...] = ()
    """Where the design has sample words, other images or another number of rows. These cost no score."""
    for_person: tuple[Finding, ...] = ()
    """What only a person may settle, such as a link that the design lacks. No worker is asked to."""
    boxes: tuple[tuple[str, Box], ...] = ()
    """Where each thing that was compared is, by the name that findings give it. A run's report crops by these."""


Critic: TypeAlias = Callable[[], Awaitable[Critique]]


@frozen(kw_only=True)
class Change:
    """What a worker did to one file. `None` stands for no file."""

    path: str
    """Relative to the project, with forward slashes."""
    before: bytes | None
    after: bytes | None


@frozen
class Verdict:
    """`escalate` reverts a change as `deny` does, and reports it for a person to decide."""

    action: Literal["allow", "escalate", "deny"]
    reason: str = ""
    keep: bytes | None = field(default=None, kw_only=True)
    """With `escalate`: the file with only the part of the change that may stay. Every gate then judges that."""
    line: int | None = field(default=None, kw_only=True)
    """The line that the reason is about. By default, the first that changed."""


@frozen(kw_only=True)
class Brief:
    """What a worker is given for one round."""

    run: Run
    app: object
    """What `trueup_serve` yielded."""
    task: str
    findings: tuple[Finding, ...]
    may_edit: Callable[[Path], bool]
    """Whether the scope lets an edit to this file of the private copy stay."""
    shots: Mapping[str, Path] = field(factory=dict)
    """By target name: the app as it is now."""
    design_shots: Mapping[str, Path] = field(factory=dict)
    """By target name, for those whose design was drawn."""
    refusals: tuple[str, ...] = ()
    """What was reverted or dropped in this worker's last turn, and why."""
    guidance: tuple[str, ...] = ()
    """What plugins add to the task."""
    problems: Mapping[str, tuple[Problem, ...]] = field(factory=dict)
    """By target name, in a review: the violations of accessibility, and the other problems."""


@frozen(kw_only=True)
class Worker:
    """Something that edits the private copy. What it changed is found and measured for it."""

    name: str
    work: Callable[[Brief], Awaitable[None]]
    deterministic: bool = False
    """Rounds are cheap and repeatable: go on past the threshold, and stop at the first that gains nothing."""
    review: Callable[[Brief], Awaitable[str]] | None = None
    """Writes a critique of the app. Whatever it edits is discarded."""
    create: Callable[[Brief], Awaitable[None]] | None = None
    """Makes something new in `run.folder`, told only the task and the guidance. There is no app, and no gate."""


@frozen(kw_only=True)
class Trial:
    """Something that the app has to go on passing. It is tried before any edit, and after each round."""

    name: str
    """Its name, worded so that it can start a sentence."""
    failure: Callable[[], Awaitable[str | None]]
    """Tries it, and says what went wrong, in words for the worker. `None`: it passed."""


@frozen(kw_only=True)
class Check:
    """One line of `trueup doctor`."""

    name: str
    ok: bool
    detail: str
    """What was found, or what to do about it."""


class BuildError(TrueupError):
    """The app does not compile. After a round, the worker is given the `findings`."""

    def __init__(self, message: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = tuple(findings)
