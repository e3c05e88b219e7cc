"""What a worker that edits styles needs. Every command loads this module, so the rest is imported on use."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import frozen

from trueup import Brief

if TYPE_CHECKING:
    from playwright.async_api import Page

    from trueup_styles._css import model


@frozen(kw_only=True, eq=False)
class Declaration:
    property: str
    value: str
    """As written, without `!important`. Where the source is not CSS, it is the CSS that stands for it."""
    source: str
    """`file:line`, as in a finding."""
    _own: model.Declaration
    _block: model.Block
    _sheets: tuple[model.Stylesheet, ...]


@frozen(kw_only=True)
class Rule:
    selector: str
    conditions: tuple[str, ...]
    """The at-rules around it, outermost first."""
    declarations: tuple[Declaration, ...]


async def rules_of(brief: Brief, page: Page) -> list[Rule]:
    """The rules of an open page whose source the worker may edit."""
    from trueup_styles._sheets import Sheets

    traced = await Sheets.of(page, brief.run)
    sheets = tuple(sheet for sheet in traced.files.values() if brief.may_edit(sheet.file))

    def declaration(own: model.Declaration, block: model.Block) -> Declaration:
        file = Path(os.path.relpath(own.file or block.file, brief.run.folder.resolve()))
        source = f"{file.as_posix()}:{own.line or block.line}"
        return Declaration(property=own.name, value=own.value, source=source, own=own, block=block, sheets=sheets)

    return [
        Rule(
            selector=block.label or block.selector,
            conditions=block.conditions,
            declarations=tuple(declaration(own, block) for own in block.declarations),
        )
        for sheet in sheets
        for block in sheet.blocks
    ]


def set_values(values: Mapping[Declaration, str]) -> None:
    """Write new values for declarations from one call of `rules_of`, and leave every other character as it is."""
    from trueup_styles._css.model import Line
    from trueup_styles._css.splicing import rewritten

    new = {id(declaration._own): value for declaration, value in values.items()}
    edited = {
        block: [Line(own.name, new.get(id(own), own.value), own) for own in block.declarations]
        for block in {declaration._block for declaration in values}
    }
    for file, content in rewritten(next(iter(values))._sheets if values else (), edited).items():
        file.write_bytes(content)
