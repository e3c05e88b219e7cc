"""The score. docs/measuring.md gives its reasons."""

import math
from collections.abc import Sequence


def weight(strengths: Sequence[float]) -> float:
    """Of the differences that one finding accounts for. A strength of 1 is just enough to be noticed."""
    return sum(math.log2(1 + min(strength, 15)) for strength in strengths)


def score(strengths: Sequence[float], things: int) -> float:
    """100 only with no difference, and under 90 with any that a person would notice."""
    if not strengths:
        return 100
    total = weight(strengths)
    if max(strengths) < 1:
        return 99 - 9 * total / (total + 5)
    return 89 / (1 + total / (30 + 2 * things))
