"""Puts what a check found into words."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import groupby

from trueup.internal import first_few
from trueup_check._results import Harm, Kind, PageEdit, State, View

RULES: Mapping[Kind, tuple[str, str]] = {
    "sideways-scroll": ("A page fits its window", "scrolls sideways by {amount:.0f} px"),
    "overlap": ("Text does not lie on other text", "has text on top of {quoted}"),
    "hidden": ("Text that showed still shows", "no longer shows {quoted}"),
    "removed": ("A repair removes no text", "no longer shows {quoted}"),
    "overflow": ("Text stays inside its box", "lets {quoted} overflow its box"),
    "cut-off": ("Text stays inside the window", "has {quoted} cut off by the edge of the window"),
    "against-edge": ("A repair keeps a card's padding", "has {quoted} against the edge of its card"),
    "contrast": ("Text stays readable", "shows {quoted} with a contrast of only {amount:.1f}:1"),
    "mark-contrast": (
        "Icons and fields stay visible",
        "shows the icon or field {quoted} with a contrast of only {amount:.1f}:1",
    ),
    "stretched": ("Images keep their shape", "stretches the image {quoted}"),
    "off-centre": ("A repair keeps what is centred", "has {subject} {amount:.0f} px off centre"),
    "state-lost": ("A state that showed still shows", "looks as it does at rest"),
    "states-merged": ("Two states that looked different still do", "shows {subject} just like {other}"),
    "stays-shown": ("What is hidden goes away", "still shows {subject}"),
    "collapsed": ("Images keep a size", "gives {subject} no size"),
    "unreachable": ("Controls can still be clicked", "lets no click reach {subject}"),
    "unmarked": (
        "Links and fields can be told from what is around them",
        "no longer sets {subject} apart from what is around it",
    ),
    "page-error": ("A page has no new errors", "has a new fault: {subject}"),
    "page-fails": ("A page still opens", "no longer opens: {subject}"),
    "app-fails": ("The app still starts", "is not served, as the app no longer starts: {subject}"),
}
"""For each kind of harm: what is asked of a page, and the end of a sentence whose subject is the page."""
_STATES = {"hover": "the pointer on {}", "active": "{} pressed", "focus": "the focus on {}", "open": "{} open"}
_SCOPE = re.compile(
    r"(?<=[^\s,>+~(])(?:\[(?:_ngcontent-[\w-]+|data-v-[\da-f]{8}|data-astro-cid-\w+)\]"
    r"|:where\(\.s(?:velte)?-[\w-]+\)|\.svelte-\w{5,7}(?![\w-]))"
)
"""What Angular, Vue, Astro and Svelte add to the selectors of a component."""
_LONGEST_QUOTE = 40
_LONGEST_VALUE = 120


def harm_in_words(harm: Harm) -> str:
    quoted = json.dumps(harm.subject[:_LONGEST_QUOTE], ensure_ascii=False)
    return RULES[harm.kind][1].format(subject=harm.subject, quoted=quoted, amount=harm.amount, other=harm.other)


def state_name(state: State | None) -> str:
    if not state:
        return "rest"
    return ("" if state.is_on else "not ") + state.name.strip(":[]")


def circumstances(view: View) -> str:
    """A view's scheme and state in words, after a space. Empty for the light scheme at rest."""
    words = " in dark mode" * (view.scheme == "dark")
    if not (state := view.state):
        return words
    if state.name in _STATES:
        return f"{words} with {_STATES[state.name].format(state.element)}"
    return f"{words} with {state.element} {'as ' * state.name.startswith('.')}{state_name(state)}"


def regression_in_words(harm: Harm, view: View) -> str:
    return f"At {view.width} px{circumstances(view)}, the page {view.page} {harm_in_words(harm)}."


def short(value: str | None) -> str:
    words = " ".join((value or "").split())
    return words[:_LONGEST_VALUE] + "…" * (len(words) > _LONGEST_VALUE)


def plain_selector(selector: str) -> str:
    """The selector as its author wrote it: unscoped, and with a frozen page's state attributes as pseudo-classes."""
    return re.sub(r'\[data-trueup-state~="?([\w-]+)"?\]', r":\1", _SCOPE.sub("", selector))


def edit_in_words(edit: PageEdit) -> str:
    return "".join(_subject_and_rest(edit))


def edits_in_words(edits: Sequence[PageEdit]) -> str:
    """The edits as text, naming each subject once for all its edits."""
    runs = groupby(map(_subject_and_rest, edits), key=lambda words: words[0])
    return "; ".join(subject + ", ".join(rest for _, rest in run) for subject, run in runs)


def _subject_and_rest(edit: PageEdit) -> tuple[str, str]:
    was, now = short(edit.was), short(edit.now)
    if edit.property == "element":
        return "", f"{edit.subject} is {'added' if now else 'removed'}"
    values = f"{was} → {now}" if was and now else f"{now} is added" if now else f"{was} is removed" if was else "differ"
    inside = f" in {edit.context}" if edit.kind == "style" and "@media" in edit.context else ""
    return f"{short(plain_selector(edit.subject))}{inside}: ", f"{edit.property} {values}"


def where_in_words(views: Sequence[View]) -> str:
    """Where something shows: the pages and widths, and the scheme and states if it shows only in those."""
    pages = list(dict.fromkeys(view.page for view in views))
    widths = sorted({view.width for view in views})
    parts = [first_few(pages), f"{widths[0]} to {widths[-1]} px" if len(widths) > 1 else f"{widths[0]} px"]
    if all(view.scheme == "dark" for view in views):
        parts.append("dark mode")
    if all(view.state for view in views):
        parts.append(first_few(list(dict.fromkeys(state_name(view.state) for view in views))))
    return " · ".join(parts)
