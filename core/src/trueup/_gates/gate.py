"""Asks every gate about a change."""

from attrs import frozen

from trueup._config.model import Config
from trueup._plugins.hookspecs import Hooks
from trueup._plugins.values import Change, Run, Verdict
from trueup._util.errors import log
from trueup._util.suffixes import STYLESHEETS

_BY_STRICTNESS = ("allow", "escalate", "deny")
_NO_GUARD = Verdict(
    "escalate",
    "the plugin 'guard' is missing or did not load, so only stylesheets may change. "
    "See `trueup plugins`, and install trueup-guard again",
)


@frozen(kw_only=True)
class ChangeInRun(Change):
    """A change together with its run, from which a gate can read the rest of the project."""

    run: Run


def decide(hooks: Hooks, change: Change, config: Config, run: Run | None = None) -> Verdict:
    """The strictest verdict. No answer or a failed gate denies. Without the guard, only stylesheets pass."""
    if run:
        change = ChangeInRun(path=change.path, before=change.before, after=change.after, run=run)
    try:
        verdicts = hooks.trueup_gate(change=change, config=config) or [Verdict("deny", "no gate allowed it")]
        if _needs_guard(change, config) and not hooks.trueup_internal_guards_logic():
            verdicts.append(_NO_GUARD)
        return max(verdicts, key=lambda verdict: _BY_STRICTNESS.index(verdict.action))
    except Exception as error:
        log.exception("A gate failed on %s", change.path)
        return Verdict("deny", f"a gate failed with {type(error).__name__}: {error}")


def _needs_guard(change: Change, config: Config) -> bool:
    return not (change.path.lower().endswith(STYLESHEETS) or config.is_unguarded(change.path))
