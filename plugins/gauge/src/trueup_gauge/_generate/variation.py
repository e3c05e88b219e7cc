"""Makes a baseline with no agent: the specimen page in the best look so far, with one aspect changed."""

import html
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template

from trueup_gauge._data.baselines import add, listed
from trueup_gauge._data.store import Db, Json

ASPECTS: dict[str, dict[str, Json]] = tomllib.loads(Path(__file__).with_name("aspects.toml").read_text("utf-8"))
"""The choices for each aspect of the look. The first is used until another is liked."""


def best_look(baselines: Sequence[Json]) -> dict[str, str]:
    look = {aspect: next(iter(choices)) for aspect, choices in ASPECTS.items()}
    liked = [baseline for baseline in reversed(baselines) if baseline["standing"] == "liked"]
    for favourite in sorted(liked, key=lambda baseline: baseline["average"]):
        if favourite["choice"] in ASPECTS.get(favourite["aspect"], ()):
            look[favourite["aspect"]] = favourite["choice"]
    return look


def next_change(baselines: Sequence[Json]) -> tuple[str, str]:
    """The least tried aspect, and its least tried choice. One that is not ranked yet counts as tried."""

    def known(key: str, value: str, among: Sequence[Json]) -> tuple[int, int]:
        asked = [baseline for baseline in among if baseline[key] == value]
        return len(asked), sum(baseline["standing"] != "unranked" for baseline in asked)

    aspect = min(ASPECTS, key=lambda name: known("aspect", name, baselines))
    own = [baseline for baseline in baselines if baseline["aspect"] == aspect]
    others = [choice for choice in ASPECTS[aspect] if choice != best_look(baselines)[aspect]]
    return aspect, min(others, key=lambda choice: known("choice", choice, own))


def page_of(look: Mapping[str, str], product: str) -> str:
    values = {name: value for aspect, choice in look.items() for name, value in ASPECTS[aspect][choice]["css"].items()}
    variables = "\n".join(f"  --{name}: {value};" for name, value in values.items())
    specimen = Template(Path(__file__).with_name("specimen.html").read_text("utf-8"))
    return specimen.substitute(variables=variables, product=html.escape(product[:24] or "Studio"))


def add_next(db: Db, product: str) -> Json:
    baselines = listed(db)
    aspect, choice = next_change(baselines)
    page = page_of(best_look(baselines) | {aspect: choice}, product.encode(errors="replace").decode())
    title, directive = f"{aspect.capitalize()}: {choice}", ASPECTS[aspect][choice]["directive"]
    id = add(db, origin="builtin", title=title, directive=directive, html=page, aspect=aspect, choice=choice)
    return {"baseline": id, "message": f"The new page varies the {aspect}."}
