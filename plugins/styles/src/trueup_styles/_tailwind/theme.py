"""The scales of a Tailwind project: the values that its classes have names for."""

import json
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from trueup import TextFile
from trueup_styles._css.literals import Literal
from trueup_styles._css.model import Block, Edited, Stretch, Stylesheet
from trueup_styles._css.parsing import read_stylesheet
from trueup_styles._css.values import ARGUMENTS, number_of, simplified, written
from trueup_styles._tailwind.config_steps import written_steps

_NAMESPACES = {
    "colors": "color", "fontSize": "text", "fontWeight": "font-weight", "fontFamily": "font", "lineHeight": "leading",
    "letterSpacing": "tracking", "borderRadius": "radius", "boxShadow": "shadow", "maxWidth": "container",
    "spacing": "spacing",
}  # fmt: skip
_READ = re.compile(rf"var\((--[\w-]+)(?:,\s*((?:[^()]|{ARGUMENTS})*))?\)")
_CONFIG = re.compile(r"""@config\s+["']([^"']+)""")
_STEPS = (*(n / 2 for n in range(12)), *range(6, 401))
_SCREENS = ("sm", "md", "lg", "xl", "2xl")


@frozen(eq=False)
class Theme:
    version: int
    scales: Mapping[str, Mapping[str, str]]
    """The value of each step, by Tailwind 3's name for its scale. The default step's name is empty."""
    leadings: Mapping[str, str]
    """The line height that comes with each font size."""
    variables: Mapping[str, str] = field(factory=dict)
    own: frozenset[str] = frozenset()
    """The variables that the project sets."""
    literals: tuple[Literal, ...] = ()
    """For Tailwind 3: the steps that its config spells out. Each is edited as if it were a variable."""
    screens: Mapping[str, float] = field(factory=dict)
    """Where each breakpoint starts, in pixels."""

    def resolved(self, value: str, *, wholly: bool = False) -> str:
        """The value with Tailwind's variables resolved, and with `wholly` the project's too."""

        def read(match: re.Match[str]) -> str:
            if match[1].startswith("--tw-"):
                return match[2] or ("1" if "opacity" in match[1] else "0")
            is_kept = match[1] in self.own and not wholly
            return match[0] if is_kept else self.variables.get(match[1], match[0])

        for _ in range(4):
            value = _READ.sub(read, value)
        return simplified(value)

    def after(self, edited: Edited) -> "Theme":
        """A copy of the theme with its variables as the edits leave them."""
        lines = (
            line for block, own in edited.items() if block.selector.startswith((":root", "@theme")) for line in own
        )
        changed = {line.name: line.value for line in lines if line.name in self.variables}
        return evolve(self, variables={**self.variables, **changed}) if changed else self


def tailwind_in(folder: Path, stylesheets: Iterable[Path]) -> Path | None:
    """Finds the Tailwind package. In a workspace, it may be installed only beside the entry stylesheet."""
    homes = (folder, *folder.parents, *(home for file in stylesheets for home in file.parents))
    places = (home / "node_modules/tailwindcss" for home in homes)
    return next((place.resolve() for place in places if (place / "package.json").is_file()), None)


def read_theme(tailwind: Path, folder: Path, sheets: Sequence[Stylesheet]) -> Theme | None:
    """The project's Tailwind theme. `None` if the config of Tailwind 3 cannot be loaded."""
    if not (tailwind / "theme.css").is_file():
        packages = (home for sheet in sheets for home in sheet.file.parents if (home / "package.json").is_file())
        config = next((file for home in (folder, *packages) for file in sorted(home.glob("tailwind.config.*"))), None)
        return _v3_theme(tailwind, folder, config, config and TextFile.read(config))
    variables: dict[str, str] = {}
    configs = []
    own, plain = set(), dict[str, str]()
    for number, sheet in enumerate([read_stylesheet(tailwind / "theme.css"), *sheets]):
        configs += [sheet.file.parent / name for name in _CONFIG.findall(sheet.stretch.writer.styles)]
        # `@theme inline` makes classes read the project's own variables.
        roots = (block for block in sheet.blocks if block.selector == ":root" and not _is_conditional(block))
        plain |= {
            declaration.name: declaration.value
            for block in roots
            for declaration in block.declarations
            if declaration.name.startswith("--")
        }
        for block in (block for block in sheet.blocks if block.selector.startswith("@theme")):
            for cleared in re.findall(r"(--[\w-]*)\*\s*:\s*initial", sheet.stretch.writer.styles):
                variables = {
                    name: value for name, value in variables.items() if name in own or not name.startswith(cleared)
                }
            variables |= {declaration.name: declaration.value for declaration in block.declarations}
            own |= {declaration.name for declaration in block.declarations if number}
    theme = _v4_theme(variables, frozenset(own))
    for config in filter(Path.is_file, configs):  # its classes hold their values, and read no variable
        if named := _v3_theme(tailwind, folder, config, TextFile.read(config)):
            literal = {
                scale: {step: named.resolved(value, wholly=True) for step, value in steps.items()}
                for scale, steps in named.scales.items()
            }
            scales = {scale: {**literal[scale], **steps, **literal[scale]} for scale, steps in theme.scales.items()}
            theme = evolve(theme, scales=scales, leadings={**theme.leadings, **named.leadings})
    # `:root` wins over the theme's layer. Tailwind has a `--radius` of its own, which shadcn/ui sets there.
    return evolve(theme, variables=variables | plain, own=theme.own.union(plain))


def _is_conditional(block: Block) -> bool:
    return any(not condition.startswith("@layer") for condition in block.conditions)


def _screens(widths: Mapping[str, object]) -> dict[str, float]:
    lengths = {name: number_of(width) for name, width in widths.items() if isinstance(width, str)}
    return {name: length[0] * (1 if length[1] == "px" else 16) for name, length in lengths.items() if length}


def _v4_theme(variables: dict[str, str], own: frozenset[str]) -> Theme:
    def steps(namespace: str) -> dict[str, str]:
        names = (re.fullmatch(rf"--{namespace}-(?!weight-|shadow-)((?!.*--).+)", name) for name in variables)
        return {name[1]: f"var({name[0]})" for name in sorted(filter(None, names), key=lambda name: name[0] not in own)}

    scales = {scale: steps(namespace) for scale, namespace in _NAMESPACES.items()}
    base, unit = number_of(variables.get("--spacing", "")) or (0, "")
    scales["spacing"] |= {written(step): written(step * base, unit) for step in _STEPS if base} | {"px": "1px"}
    scales["lineHeight"] |= {"none": "1"} | scales["spacing"]
    scales["maxWidth"] |= scales["spacing"]
    scales["borderRadius"] |= {"none": "0px", "full": "9999px"}
    scales["borderWidth"] = {"": "1px"} | {str(width): f"{width}px" for width in (0, *range(2, 17))}
    leadings = {
        name: f"var({key})" for name in scales["fontSize"] if (key := f"--text-{name}--line-height") in variables
    }
    screens = _screens({name: variables.get(f"--breakpoint-{name}") for name in _SCREENS})
    return Theme(4, scales, leadings, variables, own, screens=screens)


def forget_themes() -> None:
    """Clear the cache between runs, as a file that a config imports may have changed."""
    _v3_theme.cache_clear()


@lru_cache(maxsize=4)
def _v3_theme(tailwind: Path, folder: Path, config: Path | None, content: TextFile | None) -> Theme | None:
    command = ["node", str(Path(__file__).with_name("theme.cjs")), str(tailwind), str(config or "")]
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        printed = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=60).stdout
        theme = json.loads(printed.rpartition(b"\0")[2])
        scales = {scale: dict(_flat(theme.get(scale, {}), scale)) for scale in (*_NAMESPACES, "borderWidth")}
        seconds = {
            name: size[1] for name, size in theme.get("fontSize", {}).items() if isinstance(size, list) and size[1:]
        }
        leadings = {
            name: second.get("lineHeight") if isinstance(second, dict) else second for name, second in seconds.items()
        }
        literals = []
        for scale, name, literal in written_steps(Stretch.whole(config, content)) if config and content else ():
            if scales.get(scale, {}).get(name) == literal.text:
                scales[scale][name] = f"var({literal.name})"
                literals.append(literal)
        variables = {literal.name: literal.text for literal in literals}
        heights = {name: str(leading) for name, leading in leadings.items() if leading}
        return Theme(
            3, scales, heights, variables, frozenset(variables), tuple(literals), _screens(theme.get("screens", {}))
        )
    return None


def _flat(steps: Mapping[str, Any], scale: str, stem: str = "") -> Iterator[tuple[str, str]]:
    for key, value in steps.items():
        name = stem if key == "DEFAULT" else f"{stem}-{key}".removeprefix("-")
        if isinstance(value, dict):
            yield from _flat(value, scale, name)
        elif isinstance(value, list):
            yield name, ", ".join(map(str, value)) if scale != "fontSize" else str(value[0])
        else:
            yield name, str(value).replace("<alpha-value>", "1")
