"""What the solver does with design tokens."""

from collections.abc import Iterator
from pathlib import Path

from trueup import Brief
from trueup_solver._finish.tidying import Rewrite, with_value
from trueup_solver._patch.patch import Change, Patch
from trueup_styles.internal import Block, Line, Sheets, Stylesheet, rewritten
from trueup_tokens.internal import Scale, snapped_lines
from trueup_web.internal import WebApp


async def snap(brief: Brief, app: WebApp) -> None:
    """For targets with tokens but no design: snap near misses to a token, unless targets disagree about a block."""
    run = brief.run
    sheets: dict[Path, Stylesheet] = {}
    wishes: dict[str, list[tuple[Block, list[Line]]]] = {}
    differing = {finding.target for finding in brief.findings}
    bare = [target for target in run.targets if not run.designs[target.name]]
    for target in bare if run.config.tokens and differing & {target.name for target in bare} else ():
        async with app.open(target) as page:
            found = await Sheets.of(page, run)
            snapped = await snapped_lines(run, target, page, found)
            sheets |= await found.open(brief.may_edit)
        for block, lines in snapped.items():
            wishes.setdefault(block.id, []).append((block, lines))
    editable = {block.id: block for sheet in sheets.values() for block in sheet.blocks}
    agreed = {
        editable[name]: wished[-1][1]
        for name, wished in wishes.items()
        if name in editable and len({"".join(map(str, lines)) for _, lines in wished}) == 1
    }
    for file, content in rewritten(sheets.values(), agreed).items():
        file.write_bytes(content)


def snapping(scale: Scale) -> Rewrite:
    """A rewrite that gives an edit a token's value, for targets that have both a design and tokens."""

    def rewrite(patch: Patch, change: Change) -> Iterator[Patch]:
        if change.now and (text := scale.snapped(change.name, change.now.value, exactly=True)) != change.now.value:
            yield with_value(patch, change, text)

    return rewrite
