"""Ties a page's elements to the class lists, inline styles and CSS-in-JS of its markup."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import cast

from anyio.to_thread import run_sync
from playwright.async_api import JSHandle

from trueup import Run, TextFile, Writer
from trueup_styles._css.model import Stretch, Stylesheet
from trueup_styles._css_in_js.layers import Layers
from trueup_styles._markup.creators import Made, chains_of
from trueup_styles._markup.index import markup_files, page_files, path_from
from trueup_styles._markup.inline import inline_sheet
from trueup_styles._markup.sites import Holder, Site, sites_in
from trueup_styles._markup.source_maps import trace_mapping
from trueup_styles._records import Creation, SiteData, Usage
from trueup_styles._sass.decompiling import literal_sheet
from trueup_styles._tailwind.classes import Speller
from trueup_styles._tailwind.theme import read_theme, tailwind_in
from trueup_styles._tailwind.utilities import ClassList, read_utilities

Chains = Sequence[Sequence[Made]]
_SURVEY = "async ({ creators }, given) => JSON.stringify(await creators.survey(...given))"


async def script_sheets(handle: JSHandle, run: Run) -> tuple[Chains, list[Stylesheet]]:
    """The tags that made the page's elements, and a sheet for each place of CSS-in-JS that styles one."""
    folder = run.folder.resolve()
    creation: Creation | None = json.loads(await handle.evaluate(_SURVEY, []))
    if creation is None:  # few pages need source maps
        creation = cast(Creation, json.loads(await handle.evaluate(_SURVEY, [await trace_mapping(handle, run)])))
    chains = await run_sync(chains_of, creation, folder, run.root.resolve())
    if not creation["has_css_in_js"]:
        return chains, []
    layers = await run_sync(Layers, folder, chains)
    given = json.dumps([layers.described(), layers.theme.links()])
    await handle.evaluate("(sheets, json) => sheets.addLayers(...JSON.parse(json))", given)
    return chains, layers.sheets()


async def element_sheets(
    handle: JSHandle, url: str, run: Run, sheets: list[Stylesheet], chains: Chains
) -> list[Stylesheet]:
    """A sheet for each site that styles some element. `handle` is the page's `Sheets`, which learns of them."""
    folder = run.folder.resolve()
    tailwind = tailwind_in(folder, [sheet.file for sheet in sheets])
    seen: Usage = json.loads(await handle.evaluate("(sheets, wanted) => sheets.sites.survey(wanted)", bool(tailwind)))
    theme = await run_sync(read_theme, tailwind, folder, sheets) if tailwind and seen["utilities"] else None
    if tailwind and seen["utilities"] and not theme:
        run.warn("Tailwind's config could not be loaded, so its classes are not traced. Check that `node` can run it.")
    if not theme and not seen["inline"]:
        return []
    classes = set(seen["classes"]) if theme else set()
    makers: dict[Path, list[int]] = defaultdict(list)
    for number, chain in enumerate(chains):
        for made in chain[:1]:
            makers[made.module.file].append(number)
    sites = await run_sync(_sites, run, classes, set(makers), seen["inline"])
    empty = _empty_sites(chains) if theme else {}
    sites += empty
    inline = {site: inline_sheet(site) for site in sites if site.kind != "classes"}
    own = {folder / name for name in page_files(url)}
    given = [
        _described(site, inline.get(site), folder, site.stretch.file in own, empty.get(site, []), makers)
        for site in sites
    ]
    ems = await handle.evaluate("(sheets, json) => sheets.sites.bind(JSON.parse(json))", json.dumps(given))
    utilities = read_utilities(dict(seen["utilities"]), theme) if theme else {}
    found, parts = [], []
    for number, (site, em) in enumerate(zip(sites, ems, strict=True)):
        if em and site in inline:
            found.append(inline[site])
            parts.append({"site": number, "block": inline[site].blocks[0].id})
        elif em and theme:
            listed = ClassList(site, utilities, Speller(theme, em, seen["rem"]))
            found.append(listed.sheet)
            parts += [{"site": number, "block": block, "classes": tokens} for block, tokens in listed.tokens.items()]
    await handle.evaluate("(sheets, json) => { sheets.sites.parts = JSON.parse(json); }", json.dumps(parts))
    return [*found, *map(literal_sheet, theme.literals if theme else ())]


def _sites(run: Run, classes: set[str], makers: set[Path], with_inline: bool) -> list[Site]:
    """The sites that the page uses. In `makers`, whose tags made elements, tailwind-merge may have dropped classes."""
    folder, project = run.folder.resolve(), run.project.resolve()
    designs = {path.resolve() for files in run.designs.values() for path in files}
    found: list[Site] = []
    for file in markup_files(folder):
        with suppress(OSError):
            if project / path_from(folder, file) not in designs:
                found += sites_in(file, TextFile.read(file))

    def is_used(site: Site) -> bool:
        own = site.text.split()
        return classes.issuperset(own) or (site.stretch.file in makers and not classes.isdisjoint(own))

    return [site for site in found if (is_used(site) if site.kind == "classes" else with_inline)]


def _empty_sites(chains: Chains) -> dict[Site, list[int]]:
    """The tags that have no classes yet, each with its chains. A component counts if it is the project's own."""
    found: dict[Made, list[int]] = defaultdict(list)
    for number, chain in enumerate(chains):
        for made in chain[:2] if chain and not chain[0].is_component else ():
            opening = made.module.source.text[made.tag.start : made.attributes_end]
            if (made.takes_class or not made.is_component) and not re.search(r"\bclass(Name)?=|\{\.\.\.", opening):
                found[made].append(number)
    return {_empty_site(made): numbers for made, numbers in found.items()}


def _empty_site(made: Made) -> Site:
    at, tag = made.attributes_end, made.tag
    writer = Writer(start=at, end=at, styles="", write=_as_attribute)
    holder = Holder(tag="" if made.is_component else tag.name, start=tag.start, end=tag.end)
    return Site(kind="classes", stretch=Stretch(made.module.file, made.module.source, writer), holder=holder)


def _as_attribute(classes: str) -> str:
    return f' className="{classes}"' if classes else ""


def _described(
    site: Site, sheet: Stylesheet | None, folder: Path, is_page: bool, chains: list[int], makers: dict[Path, list[int]]
) -> SiteData:
    return {
        "file": path_from(folder, site.stretch.file),
        "isPage": is_page,
        "chains": chains,
        "makes": makers.get(site.stretch.file, []),
        "tag": site.holder.tag,
        "start": site.holder.start,
        "end": site.holder.end,
        "text": site.holder.text,
        "classes": [] if sheet else site.text.split(),
        "declared": [
            (declaration.name, declaration.value) for block in sheet.blocks[:1] for declaration in block.declarations
        ]
        if sheet
        else [],
    }
