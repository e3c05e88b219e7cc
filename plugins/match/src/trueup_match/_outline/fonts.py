"""The fonts that a project has on disk, as CSS that needs no server."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from attrs import frozen
from PIL import ImageFont

from trueup import TextFile
from trueup.internal import source_files

_FORMATS = (".woff2", ".woff", ".ttf", ".otf")
_STYLES = (".css", ".scss", ".less", ".html", ".vue", ".svelte", ".astro")
_MAX_STYLE_BYTES = 2 << 20
_MAX_FONT_BYTES = 24 << 20
"""The limit for all fonts together, as they are sent to the browser."""
_RULE = re.compile(r"@font-face\s*\{([^{}]*)\}", re.IGNORECASE)
_URL = re.compile(r"""url\(\s*["']?([^"')]+)""")
_ICONS = re.compile("icon|awesome|symbol|glyph", re.IGNORECASE)
_WEIGHTS = {
    "thin": 100, "extralight": 200, "light": 300, "medium": 500, "semibold": 600, "extrabold": 800, "bold": 700,
    "black": 900,
}  # fmt: skip
_WEIGHT_IN_NAME = re.compile(r" (thin|(extra ?)?light|regular|medium|(semi ?|extra ?)?bold|black)$", re.IGNORECASE)


@frozen
class _Face:
    family: str
    weight: str
    style: str
    file: Path
    unicode_range: str = ""

    @property
    def css(self) -> str:
        source = f"url(data:font/{self.file.suffix[1:]};base64,{base64.b64encode(self.file.read_bytes()).decode()})"
        descriptors = {
            "font-family": json.dumps(self.family, ensure_ascii=False),
            "font-weight": self.weight,
            "font-style": self.style,
            "unicode-range": self.unicode_range,
            "src": source,
        }
        return "@font-face {" + "".join(f"{name}: {value};" for name, value in descriptors.items() if value) + "}"


@frozen
class Fonts:
    families: tuple[str, ...]
    css: str
    """The fonts' `@font-face` rules, with the files inlined."""


def project_fonts(project: Path) -> Fonts:
    """The fonts that the project's styles declare, its other font files, and its Fontsource packages."""
    files = [file for file in source_files(project) if file.suffix.lower() in _FORMATS + _STYLES and file.is_file()]
    fonts = [file for file in files if file.suffix.lower() in _FORMATS]
    sheets = [file for file in files if file.suffix.lower() in _STYLES] if fonts else []
    faces = [face for sheet in sheets for face in _declared(sheet, fonts)]
    for package in sorted(project.glob("node_modules/@fontsource*/*")):
        latin = sorted(package.glob("files/*-latin-*-normal.woff2"))
        sheets = sorted(package.glob("latin.css")) or sorted(package.glob("index.css"))
        faces += [face for sheet in sheets for face in _declared(sheet, latin)]
    declared = {face.file.stem for face in faces}
    faces += [face for file in fonts if file.stem not in declared and (face := _undeclared(file))]
    kept: dict[tuple[str, ...], _Face] = {}
    size = 0
    for face in faces:
        key = (face.family, face.weight, face.style, face.unicode_range)
        if key not in kept and not _ICONS.search(face.family) and size + face.file.stat().st_size <= _MAX_FONT_BYTES:
            kept[key], size = face, size + face.file.stat().st_size
    families = dict.fromkeys(face.family for face in kept.values())
    return Fonts(tuple(families), "\n".join(face.css for face in kept.values()))


def _declared(sheet: Path, fonts: list[Path]) -> Iterator[_Face]:
    """The faces that a stylesheet declares. Files are found by name, as a bundler may serve them from anywhere."""
    if sheet.stat().st_size > _MAX_STYLE_BYTES:
        return
    for rule in _RULE.findall(TextFile.read(sheet).text):
        paths = [sheet.parent / unquote(urlsplit(url).path) for url in _URL.findall(rule) if "//" not in url]
        named = [font for path in paths for font in fonts if font.name == path.name]
        named.sort(key=lambda font: font.resolve() not in [path.resolve() for path in paths])
        if named and (family := _descriptor(rule, "font-family").strip("\"'")):
            weight, style = _descriptor(rule, "font-weight") or "400", _descriptor(rule, "font-style") or "normal"
            yield _Face(family, weight, style, named[0], _descriptor(rule, "unicode-range"))


def _descriptor(rule: str, name: str) -> str:
    found = re.search(rf"{name}\s*:([^;]+)", rule, re.IGNORECASE)
    return found[1].strip() if found else ""


def _undeclared(file: Path) -> _Face | None:
    """The face of a font file that no stylesheet declares, from the names inside it. `None` if it is no font."""
    try:
        font = ImageFont.truetype(file)
    except OSError:
        return None
    family, style = (name or "" for name in font.getname())
    words = (family + style).lower().replace(" ", "")
    weight = str(next((weight for name, weight in _WEIGHTS.items() if name in words), 400))
    with suppress(OSError):  # it is not variable
        weight = "100 900" if font.get_variation_axes() else weight
    return _Face(_WEIGHT_IN_NAME.sub("", family), weight, "italic" if "italic" in words else "normal", file)
