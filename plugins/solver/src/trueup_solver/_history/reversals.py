"""The changes of style between an earlier version of a file and the present one. Each can be taken back alone."""

import re
from collections.abc import Iterator, Set

from attrs import evolve, frozen

from trueup import Change, Edit, Run, TextFile
from trueup.internal import Hunk, Hunks, decide, hooks_of
from trueup_solver._history.splitting import Pieces, spaced_as, split

_STYLESHEETS = (".css", ".scss", ".less", ".pcss")
_STYLE_BLOCK = re.compile(r"(<style\b[^>]*>)(.*?)(?=</style>)", re.DOTALL)
_TAG = re.compile(r"<[A-Za-z/>!]|(?<![&=_\[])>(?!\S*\])")
_WORDING = re.compile(r"""(?<![\w-])content\s*:\s*["'][^"'\\]*\w|content-\[['"]\w""")
_DECLARATION = re.compile(r"([$@]?[\w-]+)\s*:\s*([^{};]*);?")
_LONGEST_VALUE = 200


@frozen(eq=False)
class Source:
    path: str
    now: TextFile
    earlier: str
    hunks: Hunks

    def content(self, keys: Set[object]) -> bytes:
        """The file's content with the hunks of `keys` reverted."""
        text = self.hunks.text(without=keys)
        return self.now.encode(text if text == self.now.text else spaced_as(self.earlier, text, self.now.text))


@frozen(eq=False)
class Reversal:
    source: Source
    key: object
    line: int
    old: str
    new: str

    @property
    def words(self) -> set[str]:
        """The classes and property names in the change."""
        text = f"{self.old} {self.new}"
        return {*re.findall(r"""[^\s"'`]+""", text), *(name for name, _ in _DECLARATION.findall(text))}

    def is_of_style(self, run: Run) -> bool:
        """Whether it changes only style: no structure, no text, and no logic (by the guard, even if `unguarded`)."""
        source, texts = self.source, f"{self.old} {self.new}"
        if _WORDING.search(texts) or (_TAG.search(texts) and "{" not in texts):
            return False
        before, after = map(source.now.encode, (source.now.text, source.hunks.text(without={self.key})))
        change = Change(path=source.path, before=before, after=after)
        hooks = hooks_of(run)
        is_allowed = decide(hooks, change, evolve(run.config, unguarded=()), run).action == "allow"
        return is_allowed and not hooks.trueup_internal_text_changes(change=change, run=run)

    def account(self, selector: str, property: str, closes: tuple[str, ...]) -> Edit:
        """Describes the reversal as an `Edit`. `selector` and `property` name what it was seen to change."""
        was, now = self.new, self.old
        declared = [_DECLARATION.fullmatch(text) for text in (was, now) if text]
        if property != "class" and all(declared) and len(names := {found[1] for found in declared if found}) == 1:
            property, (was, now) = names.pop(), (_DECLARATION.sub(r"\2", text) for text in (was, now))
        return Edit(
            source=f"{self.source.path}:{self.line}",
            selector=selector,
            property=property,
            was=was[:_LONGEST_VALUE] or None,
            now=now[:_LONGEST_VALUE] or None,
            closes=closes,
        )


def reversals_in(run: Run, path: str, earlier: bytes, now: bytes) -> Iterator[Reversal]:
    old, new = TextFile.decode(earlier).text, TextFile.decode(now)
    if "\r\n" in new.text and "\r\n" not in old:  # git gave it as it is stored
        old = old.replace("\n", "\r\n")
    source = Source(path, new, old, Hunks(_hunks(run, path, old, new.text)))
    firsts: dict[object, tuple[Hunk, int]] = {}
    for hunk, line in source.hunks.edits():
        firsts.setdefault(hunk.key, (hunk, line))
    for key, (hunk, line) in firsts.items():
        sides = hunk.old, hunk.new.text()
        reversal = Reversal(source, key, line, *(" ".join(side.split()) for side in sides))
        if reversal.is_of_style(run):
            yield reversal


def _hunks(run: Run, path: str, old: str, new: str) -> Pieces:
    def declarations(was: str, now: str) -> Pieces:
        return hooks_of(run).trueup_internal_hunks(path="styles.css", before=was, after=now) or split(was, now)

    if path.lower().endswith(_STYLESHEETS):
        return list(declarations(old, new))
    olds, news = _STYLE_BLOCK.split(old), _STYLE_BLOCK.split(new)
    if len(olds) != len(news):
        return split(old, new)
    sides = enumerate(zip(olds, news, strict=True))
    return [piece for n, (was, now) in sides for piece in (declarations if n % 3 == 2 else split)(was, now)]
