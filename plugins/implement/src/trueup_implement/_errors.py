"""The failures of a run that carry more than a message."""

from collections.abc import Sequence

from trueup import TrueupError


class BlockedError(TrueupError):
    """A run may not start until the user has decided something. Tools return that as a status."""


class RunError(TrueupError):
    """A run failed. It carries the run's warnings, which may name the cause."""

    def __init__(self, cause: str, warnings: Sequence[str]) -> None:
        super().__init__("\n".join([cause, *(f"Warning: {warning}" for warning in warnings if warning not in cause)]))
        self.warnings = list(warnings)
