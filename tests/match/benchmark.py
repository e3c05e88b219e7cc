"""With one seeded fault a page, how often does the first finding name the faulty line?

    python tests/match/benchmark.py [--cases 100] [--seed 1] [--designs html png] [FOLDER ...]

Each folder is a static site with an index.html. With none, the tests' own site is used. A site's own page, as it was
before the fault, is its design: as HTML, and as a screenshot. A fault counts if it changes that screenshot.
"""

import argparse
import asyncio
import io
import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import yaml
from attrs import evolve
from PIL import Image, ImageChops

sys.path.insert(0, str(Path(__file__).parent.parent))

import bakery
from support import STATIC_SERVER
from trueup import Capture, Run
from trueup._plugins.registry import Plugins
from trueup_match._critic import critique
from trueup_runs._plan.resolve import config_of, targets_of
from trueup_styles.internal import Sheets

WORDS = {
    "font-weight": ("400", "700"),
    "text-align": ("left", "center"),
    "text-transform": ("none", "uppercase"),
    "justify-content": ("flex-start", "center", "space-between"),
    "align-items": ("flex-start", "center"),
    "flex-direction": ("row", "column"),
}
COLOUR = re.compile(r"#[\da-f]{3,8}\b|rgba?\([\d\s,.]*\)", re.IGNORECASE)
LENGTH = re.compile(r"(?<![\w#.])\d*\.?\d*[1-9]\d*(?=px|r?em|$)")
SIZED = re.compile(r"font-size|padding|margin|gap|border-radius|line-height|letter-spacing|max-width|height")
IN_USE = "sheets => sheets.rules.filter(rule => rule.block && sheets.matches(rule).length).map(rule => rule.block)"
RESTYLE = """(sheets, [block, text]) => {
  for (const rule of sheets.rules) if (rule.block === block) rule.style.cssText = text;
  for (const each of document.getAnimations()) each.cancel();
}"""
LOOKS = """() => [...document.querySelectorAll('body, body *')].map(each => {
  const style = getComputedStyle(each);
  return [Object.values(each.getBoundingClientRect().toJSON()), style.color, style.background, style.border, style.font,
    style.borderRadius, style.textAlign, style.textTransform, style.letterSpacing, style.padding, style.placeItems,
    style.placeContent];
}).join()"""


def spoiled(name, value, dice):
    if name in WORDS:
        return dice.choice([word for word in WORDS[name] if word != value])
    if re.match("--|color|background|border", name) and COLOUR.search(value):
        return COLOUR.sub(f"#{dice.randrange(1 << 24):06x}", value, count=1)
    if SIZED.match(name):
        return LENGTH.sub(lambda old: f"{float(old[0]) * dice.choice([0.5, 0.75, 1.25, 1.5]):g}", value, count=1)
    return value


def differ(*pngs):
    """In size, or in 30 pixels by more than 8 levels."""
    one, other = (Image.open(io.BytesIO(png)).convert("RGB") for png in pngs)
    return one.size != other.size or sum(ImageChops.difference(one, other).convert("L").histogram()[9:]) >= 30


def text_of(block, faulty=None, value=None):
    return "".join(
        f"{each.name}:{value if each is faulty else each.value}{'!important' * each.important};"
        for each in block.declarations
    )


async def faults(page, run, dice):
    """Puts each fault into the live page and its file in turn, and takes it out again."""
    sheets = await Sheets.of(page, run)
    used = sorted(set(await sheets.handle.evaluate(IN_USE)))
    blocks = [sheets.blocks[name] for name in used if sheets.blocks[name].file.suffix == ".css"]
    places = [(block, each) for block in blocks for each in block.declarations]
    dice.shuffle(places)
    looks, truth = await page.evaluate(LOOKS), await page.screenshot(full_page=True)
    for block, each in places:
        if (value := spoiled(each.name, each.value, dice)) == each.value:
            continue
        await sheets.handle.evaluate(RESTYLE, [block.id, text_of(block, each, value)])
        source = sheets.files[block.file].source
        before, after = source.text[: each.value_start], source.text[each.value_start + len(each.value) :]
        block.file.write_bytes(source.encode(before + value + after))
        if await page.evaluate(LOOKS) != looks and differ(png := await page.screenshot(full_page=True), truth):
            yield f"{block.file.relative_to(run.folder)}:{each.line}", f"{each.name}: {each.value} -> {value}", png
        await sheets.handle.evaluate(RESTYLE, [block.id, text_of(block)])
        block.file.write_bytes(source.encode(source.text))


async def measure(site, width, count, kinds, dice, tally):
    with tempfile.TemporaryDirectory() as scratch:
        project = shutil.copytree(site, Path(scratch).resolve() / "site")
        target = {"name": "page", "viewport_width": width, "full_page": True}
        config = {"allow": ["**/*.css"], "serve": {"cmd": STATIC_SERVER}, "targets": [target]}
        (project / "trueup.yaml").write_text(yaml.safe_dump(config))
        plugins = Plugins()
        config = config_of(project, plugins, print)
        [target] = targets_of(config, None)
        run = Run(
            project=project, folder=project, root=project, evidence=Path(scratch), config=config, targets=(target,),
            designs={}, progress=lambda _: None, warn=lambda _: None,
            writers=lambda file, text: plugins.hooks.trueup_writers(file=file, text=text), hooks=plugins.hooks,
        )  # fmt: skip
        designs = {"html": project / "index.html", "png": project / "design.png"}
        runs = {kind: evolve(run, designs={"page": (designs[kind],)}, memo={}) for kind in kinds}
        async with plugins.hooks.trueup_serve(run=run) as app, app.open(target) as page:
            await page.screenshot(path=designs["png"], full_page=True)
            capture = Capture(target=target, shot=project / "shot.png")
            if "html" in runs:  # its design is read now, before the page has a fault
                await critique(runs["html"], app, target, page)
            async for source, fault, png in faults(page, run, dice):
                capture.shot.write_bytes(png)
                for kind, each in runs.items():
                    if kind == "png":  # what one look has learnt must not help the next
                        each.memo.clear()
                    first = next(iter((await critique(each, app, target, page, capture)).findings), None)
                    tally[kind] += (is_right := bool(first and first.source == source))
                    if not is_right:
                        print(f"{kind} {site.name} {width}: {source} {fault}\n    {first}", flush=True)
                tally["cases"] += 1
                if not (count := count - 1):
                    break


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sites", nargs="*", type=Path, default=[bakery.SITE], metavar="FOLDER")
    parser.add_argument("--cases", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--designs", nargs="+", choices=["html", "png"], default=["html", "png"])
    options = parser.parse_args()
    dice, tally = random.Random(options.seed), Counter()
    pages = [(site, width) for site in options.sites for width in (1440, 390)]
    for done, (site, width) in enumerate(pages):
        count = max(-((tally["cases"] - options.cases) // (len(pages) - done)), 1)
        await measure(site, width, count, options.designs, dice, tally)
        print(", ".join(f"{kind}: {tally[kind]} of {tally['cases']}" for kind in options.designs), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
