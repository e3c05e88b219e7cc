"""The one expected error, and how failures are worded."""

import difflib
import errno
import logging
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import entry_points
from traceback import walk_tb

from trueup._util.members import is_ours

log = logging.getLogger("trueup")
_FULL = (errno.ENOSPC, errno.EDQUOT)


class TrueupError(Exception):
    """A failure that the user can fix. The message names the cause and the next step."""


class TransientError(TrueupError):
    """A capture failed for a reason that may not hold again, such as a browser that crashed. It is tried once more."""


def leaves(error: BaseException) -> Iterator[BaseException]:
    """The errors inside nested exception groups, or the error itself."""
    if isinstance(error, BaseExceptionGroup):
        for inner in error.exceptions:
            yield from leaves(inner)
    else:
        yield error


def explain(error: Exception, *, logs: bool = True) -> str:
    """Word a failure for the user. An unexpected one is a bug, and its traceback is logged."""
    causes = list(leaves(error))
    for cause in causes:
        if isinstance(cause, TrueupError):
            return str(cause)
    first = causes[0]
    if isinstance(first, OSError) and first.strerror and (first.filename or first.errno in _FULL):
        where = f": {first.filename}" if first.filename else ""
        return f"{first.strerror}{where}. Check permissions and free space, then try again."
    if logs:
        log.error("Unexpected failure", exc_info=error)
    what = f"Unexpected {type(first).__name__}: {first}. This is a bug"
    if plugin := _third_party_behind(first):
        what += f", probably in the plugin '{plugin}', which TRUEUP_DISABLE_PLUGINS={plugin} leaves out"
    return f"{what}; its traceback is on standard error."


def _third_party_behind(error: BaseException) -> str | None:
    """The third-party plugin that the failure came through last, if any."""
    names = {point.module.partition(".")[0]: point.name for point in entry_points(group="trueup") if not is_ours(point)}
    packages = [frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in walk_tb(error.__traceback__)]
    return next((names[package] for package in reversed(packages) if package in names), None)


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is probably a misspelling of."""
    return next(iter(difflib.get_close_matches(word, list(choices), n=1, cutoff=0.7)), None)


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that leads from a wrong name to a right one."""
    known = sorted(choices)
    if guess := nearest(word, known):
        return f"Did you mean '{guess}'?"
    return f"Use one of: {', '.join(known)}." if known else "There are none."


def first_few(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
