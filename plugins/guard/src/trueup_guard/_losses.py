"""What a change loses of a page's meaning, though its logic is the same."""

from collections import Counter
from collections.abc import Iterator, Sequence

from trueup_guard._compare import Difference
from trueup_guard._languages.readers import Reading
from trueup_guard._languages.scope import Caption, Essential
from trueup_guard._notices import lost_licences
from trueup_guard._stylesheets import lost_hiding
from trueup_guard._usage import STYLE_BLOCK


def losses(old: Reading, new: Reading) -> Iterator[Difference]:
    yield from _lost_essentials(old.essentials, new.essentials, new.subjects)
    yield from _swapped_values(old.captions, new.captions)
    for selector, line in lost_hiding(_styles_in(old.source), _styles_in(new.source), lambda: old.usage):
        yield Difference("removes", f"the hiding of `{selector}`", line, "Keep that rule's `display` and `visibility`")
    for comment in lost_licences(old.source, new.source):
        yield Difference("removes", "a legal notice", old.source.count("\n", 0, comment.start()) + 1, "Keep it")


def _styles_in(source: str) -> str:
    """A file's `<style>` blocks, each on the lines that it has in the file."""
    pieces = STYLE_BLOCK.split(source)
    return "".join(piece if index % 2 else "\n" * piece.count("\n") for index, piece in enumerate(pieces))


def _lost_essentials(
    old: Sequence[Essential], new: Sequence[Essential], subjects: frozenset[str]
) -> Iterator[Difference]:
    left = Counter(essential.word for essential in new)
    for essential in old:
        left[essential.word] -= essential.is_needed
        has_left_its_subject = (
            essential.subject in subjects
            and essential.subject
            and not any(other.word == essential.word and essential.subject in other.covers for other in new)
        )
        if essential.is_needed and (left[essential.word] < 0 or has_left_its_subject):
            yield Difference("removes", essential.what, essential.line, "Keep it, and restyle around it")


def _swapped_values(old: Sequence[Caption], new: Sequence[Caption]) -> Iterator[Difference]:
    """Values that have left their caption for one that another value had, or for another column.

    A caption that is only reworded is neither.
    """
    before, after = (Counter((caption.words, caption.value) for caption in side) for side in (old, new))
    known = {caption.words for caption in old}
    columns = {(caption.value, caption.column) for caption in old if caption.column is not None}
    in_tables = {value for value, _ in columns}
    gained, moved = after - before, {value for _, value in before - after if value}
    lines = set()
    for caption in (caption for caption in new if (caption.words, caption.value) in gained and caption.value in moved):
        is_in_table = caption.column is not None and caption.value in in_tables
        if caption.words in known or (is_in_table and (caption.value, caption.column) not in columns):
            lines.add(caption.line)
    for line in sorted(lines):
        yield Difference("changes", "which header or label a value has", line, "Move a value only with its header")
