"""The nearest colour that has enough contrast."""

from functools import lru_cache


@lru_cache(maxsize=1024)
def nearest_passing(ink: str, ground: str, ratio: float) -> str | None:
    """The nearest colour of the same hue in OKLCH with enough contrast. `None` if not even black or white has it."""
    from coloraide import Color  # slow to import

    start, behind = Color(ink).convert("oklch"), Color(ground)

    def at(lightness: float) -> str:
        return start.clone().set("l", lightness).convert("srgb").to_string(hex=True)

    found = []
    for end in (0.0, 1.0):
        if behind.contrast(at(end)) < ratio:
            continue
        failing, passing = start["l"], end
        for _ in range(12):
            middle = (failing + passing) / 2
            failing, passing = (failing, middle) if behind.contrast(at(middle)) >= ratio else (middle, passing)
        found.append(at(passing))
    return min(found, key=lambda colour: start.delta_e(colour, method="ok"), default=None)
