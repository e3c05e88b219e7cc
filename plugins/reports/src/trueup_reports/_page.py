"""Writes an HTML report from its template."""

from functools import partial
from importlib.resources import files
from pathlib import Path

from trueup_reports._sentences import COLOUR, sentence


def asset(name: str, package: str = "trueup_reports") -> str:
    """A file of that package's `pages`, or else of those that all reports share."""
    own = files(package).joinpath("pages", name)
    return (own if own.is_file() else files("trueup_reports").joinpath("pages", name)).read_text("utf-8")


def write_page(file: Path, package: str, template: str, **values: object) -> Path:
    import jinja2  # slow, and not needed to start

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(load := partial(asset, package=package)),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["split_at_colours"] = COLOUR.split
    environment.globals["sentence"] = sentence
    with file.open("w", encoding="utf-8", errors="replace") as stream:
        stream.writelines(environment.get_template(template).generate(asset=load, **values))
    return file
