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
"""As the readers spell a byte that is not UTF-8."""

Condition: TypeAlias = tuple[bytes, str]
"""The key of its logic, and the words that tell it from others with that key."""
Grip: TypeAlias = Literal["one child", "items", "ordered items"] | None
"""What a component expects directly inside it, if it drives its children."""


@frozen
class Context:
    """What is known beyond the text that is read."""

    usage: Usage
    module: Callable[[str], Sequence[str]]
    """The versions of the code of an import."""
    old_names: frozenset[str]
    """The words of the file before the change."""
    old_text: str
    old_conditions: Counter[Condition] | None = None
    """Once the old file has been read."""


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
    """If not, it can only stand in for one that is."""
    subject: str = ""
    """The content that it applies to."""
    covers: frozenset[str] = frozenset()
    """That, and the content of each element inside."""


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
    """Its words and its logic."""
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
    """Its last `<dt>`."""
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
    """Those of `looks` that the file defines."""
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
    """Those of `constants` in which a condition chooses the style."""
    switches: set[str] = field(default=Factory(lambda self: set(self.context.usage.switches), takes_self=True))
    """The classes and constants that hide or show an element."""
    from_libraries: set[str] = Factory(set)
    """Components that are imported from a package."""
    aliases: dict[str, str] = Factory(dict)
    """For a component that the file takes from another or styles, the other's name."""
    headless: set[str] = Factory(set)
    """Components from a library whose parts need no direct parent."""
    conditions: Counter[Condition] = Factory(Counter)
    """The conditions that only choose among looks."""
    new_conditions: frozenset[Condition] = frozenset()
    """Those that the old file lacks. They are no logic."""
    driving: set[str] = Factory(set)
    """The project's own components that read or clone their children."""
    _open: OpenElement | None = None

    def show(self, words: str, line: int) -> str:
        if shown := " ".join(html.unescape(_FOREIGN_BYTE.sub("\N{REPLACEMENT CHARACTER}", words)).split()):
            self.texts.append(Text(shown, line + words[: -len(words.lstrip())].count("\n")))
        return words

    def is_new_condition(self, condition: Part, wording: str) -> bool:
        """For one that only chooses among looks, which the scope learns of."""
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
        """For markup in an attribute, which is no child of the open element."""
        opened, self._open = self._open, None
        yield
        self._open = opened
