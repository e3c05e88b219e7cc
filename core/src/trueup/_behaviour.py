"""What a round may not do to the app, whatever it gains."""

from collections import Counter
from collections.abc import Iterator

import anyio

from trueup._look import Look
from trueup._process import supervised
from trueup._values import Run

_CHECK_SECONDS = 600
_NOISE = 0.5


def harms(now: Look, before: Look) -> Iterator[str]:
    for new, old in zip(now.sights, before.sights, strict=True):
        name = f"target '{new.capture.target.name}'"
        yield from (f"{name} has a new fault: {fault}" for fault in new.faults if fault not in old.faults)
        for control, count in (Counter(old.controls) - Counter(new.controls)).items():
            yield f"{name} lost {count} of its controls: {control}"
        if old.score is not None and (new.score or 0) < old.score - _NOISE:
            yield f"the score of {name} fell from {int(old.score)} to {int(new.score or 0)}"


async def failure_of(command: str, run: Run) -> str | None:
    """Run one of the user's `check` commands in the private copy."""
    run.progress(f"Checking with `{command}`")
    # With no input, a test runner does not wait for keys or watch for changes.
    async with supervised(f"exec </dev/null\n{command}", run.folder, {"CI": "1"}) as child:
        with anyio.move_on_after(_CHECK_SECONDS):
            code = await child.wait()
            return f"`{command}` exited with code {code}. {child.output()}".strip() if code else None
        return f"`{command}` did not end in {_CHECK_SECONDS} s"
