"""What a file's names stand for. Its scripts and its markup share one scope."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, TypeAlias

from attrs import Factory, define, field, frozen

from trueup_guard._languages.components import Template
from trueup_guard._parts import Part, Piece
from trueup_guard._usage import Usage

_FOREIGN_BYTE = re.compile(r"\\udc[\da-f]{2}")
"""Matches a byte that is not UTF-8, as the readers escape it."""

Condition: TypeAlias = tuple[bytes, str]
"""Identifies a condition: the key of its logic, and the words that tell it from others with that key."""
Grip: TypeAlias = Literal["one child", "items", "ordered items"] | None
"""What a component expects directly inside it, if it inspects or clones its children."""


@frozen
class Context:
    """What is known beyond the text that is read."""

    usage: Usage
    module: Callable[[str], Sequence[str]]
    """Gives the code of an imported file: as it is now, and as the user has it."""
    old_names: frozenset[str]
    """The words of the file before the change."""
    old_text: str
    old_conditions: Counter[Condition] | None = None
    """The old file's conditions, once it has been read."""


@frozen
class Text:
    """Static words that a visitor sees."""

    words: str
    line: int
    owners: set[str] = Factory(set)
    """`.class` and `#id` of the elements around them."""


@frozen
class Essential:
    """Something that may be added, but not lost."""

    word: str
    line: int
    what: str
    is_needed: bool = True
    """Whether it must be kept. If not, it can only stand in for one that must."""
    subject: str = ""
    """The content that it applies to."""
    covers: frozenset[str] = frozenset()
    """`subject`, and the content of each element inside."""


@frozen
class Caption:
    words: str
    value: str
    line: int
    column: int | None = None


@frozen
class Cell:
    value: str
    span: int
    line: int


@define(eq=False)
class OpenElement:
    """What is learnt of an element while its content is read."""

    tag: str
    line: int
    parent: "OpenElement | None"
    grip: Grip
    is_translated: bool
    texts: Sequence[Text] = ()
    subject: str = ""
    """The element's words and logic as one string, which identifies its content."""
    first_subject: int = 0
    child_tags: list[str] = Factory(list)
    controls: list[str] = Factory(list)
    """The tags of the links and controls in it, at any depth."""
    control_keys: list[str] = Factory(list)
    is_reached: bool = False
    """Whether code finds it from an element inside."""
    has_fixed_children: bool = False
    has_caption: bool = False
    term: str = ""
    """The `subject` of its last `<dt>`."""
    cells: list[Cell] = Factory(list)
    rows: list[list[Cell]] = Factory(list)

    def ancestors(self) -> Iterator["OpenElement"]:
        """The nearest first."""
        ancestor = self.parent
        while ancestor:
            yield ancestor
            ancestor = ancestor.parent

    def is_in(self, tag: str) -> bool:
        return any(ancestor.tag == tag for ancestor in self.ancestors())


@define
class Scope:
    read_markup: Callable[["Scope", bytes, int], list[Piece]]
    """Reads HTML that a script holds in a template string, given its first line."""
    context: Context
    is_theme: bool = False
    """Whether the file is named as a theme."""
    barred: frozenset[str] = frozenset()
    """Constants that are named like styles, but that an earlier reading found in use by logic."""
    looks: set[str] = Factory(lambda: {"$style"})
    """Names of stylesheets, pictures and style constants."""
    constants: set[str] = Factory(set)
    """The names in `looks` that the file itself defines."""
    variants: set[str] = Factory(set)
    """Functions that `cva` or `tv` made, which only give classes."""
    wrappers: set[str] = Factory(set)
    """Components that only lay out or decorate."""
    used: set[str] = Factory(set)
    """Names that logic mentions."""
    scripts: int = 0
    flaws: list[int] = Factory(list)
    """Lines where markup is malformed, as a browser would forgive."""
    templates: dict[str, Template] = Factory(dict)
    """Components that only render their props."""
    texts: list[Text] = Factory(list)
    essentials: list[Essential] = Factory(list)
    captions: list[Caption] = Factory(list)
    subjects: list[str] = Factory(list)
    label_ids: frozenset[str] = frozenset()
    """New ids that only tie a label to its element."""
    styling_names: frozenset[str] = frozenset()
    """The words in the file's class and style attributes."""
    chosen_styles: set[str] = Factory(set)
    """The names in `constants` whose style a condition chooses."""
    switches: set[str] = field(default=Factory(lambda self: set(self.context.usage.switches), takes_self=True))
    """The classes and constants that hide or show an element."""
    from_libraries: set[str] = Factory(set)
    """Components that are imported from a package."""
    aliases: dict[str, str] = Factory(dict)
    """For a component that the file takes from another or styles, that other component's name."""
    headless: set[str] = Factory(set)
    """Components from a library whose parts need no direct parent."""
    conditions: Counter[Condition] = Factory(Counter)
    """The conditions that only choose among looks."""
    new_conditions: frozenset[Condition] = frozenset()
    """The `conditions` that the old file lacks. They do not count as logic."""
    driving: set[str] = Factory(set)
    """The project's own components that read or clone their children."""
    _open: OpenElement | None = None

    def show(self, words: str, line: int) -> str:
        if shown := " ".join(html.unescape(_FOREIGN_BYTE.sub("\N{REPLACEMENT CHARACTER}", words)).split()):
            self.texts.append(Text(shown, line + words[: -len(words.lstrip())].count("\n")))
        return words

    def is_new_condition(self, condition: Part, wording: str) -> bool:
        """Count a condition that only chooses among looks, and return whether it is new."""
        self.conditions[condition.key, wording] += 1
        return (condition.key, wording) in self.new_conditions

    @contextmanager
    def inside(
        self, tag: str, line: int, owners: set[str], grip: Grip, *, is_translated: bool
    ) -> Iterator[OpenElement]:
        start, parent = len(self.texts), self._open
        if parent:
            parent.child_tags.append(tag)
        self._open = opened = OpenElement(
            tag, line, parent, grip, is_translated or bool(parent and parent.is_translated)
        )
        opened.first_subject = len(self.subjects)
        yield opened
        self._open, opened.texts = parent, self.texts[start:]
        for text in opened.texts:
            text.owners.update(owners)

    @contextmanager
    def apart(self) -> Iterator[None]:
        """Reads markup in an attribute, which is no child of the open element."""
        opened, self._open = self._open, None
        yield
        self._open = opened
