"""Writes files of the running app."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from trueup import Target, TrueupError
from trueup_web.internal import WebApp


async def write_and_reload(
    app: WebApp, target: Target, contents: Mapping[Path, bytes], *, may_be_unused: bool = False
) -> None:
    """Write the files and reload, plain CSS first: if Turbopack gets it with markup, Tailwind keeps the old CSS."""
    changed = sorted(file for file, content in contents.items() if file.read_bytes() != content)
    groups = [[file for file in changed if (file.suffix == ".css") == is_css] for is_css in (True, False)]
    for number, files in enumerate(filter(None, groups)):
        if number:  # a reload compares what is served with what the last page got
            with suppress(TrueupError):
                async with app.open(target, quietly=True):
                    pass
        for file in files:
            file.write_bytes(contents[file])
        await app.reload([str(file) for file in files], may_be_unused=may_be_unused)
