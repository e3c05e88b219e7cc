"""Asks every gate about a change."""

from trueup._config import Config
from trueup._errors import log
from trueup._hookspecs import Hooks
from trueup._values import Change, Verdict

_BY_STRICTNESS = ("allow", "escalate", "deny")


def decide(hooks: Hooks, change: Change, config: Config) -> Verdict:
    """The strictest answer. Silence denies, and so does a gate that fails."""
    try:
        verdicts = hooks.trueup_gate(change=change, config=config) or [Verdict("deny", "no gate allowed it")]
        return max(verdicts, key=lambda verdict: _BY_STRICTNESS.index(verdict.action))
    except Exception as error:
        log.exception("A gate failed on %s", change.path)
        return Verdict("deny", f"a gate failed with {type(error).__name__}: {error}")
