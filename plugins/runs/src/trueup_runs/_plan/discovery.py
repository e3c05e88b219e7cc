"""The targets of a config that lists none: the app's routes, and the files of `design/` matched to them by name."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from attrs import evolve, frozen

from trueup import Design, Stack, Target, TextFile, TrueupError
from trueup.internal import first_few
from trueup_runs._plan.approved import APPROVED_FOLDER

DESKTOP = 1440
_MAX_ROUTES = 12
_FOLDERS = ("design", "designs")
_PAGES = (".html", ".htm")
_KINDS = (*_PAGES, ".png", ".jpg", ".jpeg", ".jfif", ".webp", ".avif")
"""Of two designs for one screen, the earlier kind wins."""
_UNREAD = (".pdf", ".heic", ".heif", ".tif", ".tiff", ".bmp", ".gif", ".psd", ".ai", ".xd", ".sketch", ".fig")
_HOME = {"", "home", "index", "homepage", "home-page", "landing"}
_SCREENS = {"desktop": 1440, "laptop": 1280, "tablet": 768, "ipad": 768, "mobile": 390, "phone": 390, "iphone": 390}
_PLAIN = ("light", "dark", "page", "screen")
_USUAL_WIDTHS = {360, 375, 390, 393, 402, 412, 414, 428, 430, 768, 820, 834, 1024, 1280, 1366, 1440, 1536, 1920}
_WIDTH = re.compile(r"w?([2-9]\d\d|[1-3]\d{3})(?:px|w|x\d+)?")
_SCALE = re.compile(r"@([1-4](?:\.\d+)?)x", re.IGNORECASE)
_BREAKPOINT = re.compile(r"""@media[^{]{0,200}width|[\s"'](?:sm|md|lg):[a-z]""", re.IGNORECASE)
_PNG = b"\x89PNG\r\n\x1a\n"
_FIGMA_CAP = 1024
IF_REDUCED = (
    f"is {_FIGMA_CAP} px on its longer edge, which is what Figma's MCP server reduces a screenshot to. "
    "If it is from there, call get_screenshot again, with maxDimension at the frame's longer edge."
)

_Scheme = Literal["light", "dark"] | None


@frozen(kw_only=True)
class Discovered(Target):
    """A target that nobody wrote down, so a call may ask for a route that none of them has."""


@frozen
class _Design:
    file: Path
    route: str
    width: int | None
    """`None` for a page that adapts, and names no width: it stands for every viewport."""
    scheme: _Scheme


def design_folder(project: Path, stack: Stack | None) -> Path | None:
    """The app's own, or else the project's."""
    homes = (project / stack.folder, project) if stack else (project,)
    folders = (entry for home in homes for entry in sorted(home.iterdir()) if entry.name.lower() in _FOLDERS)
    return next((folder for folder in folders if folder.is_dir()), None)


def _files(project: Path, stack: Stack | None, kinds: Sequence[str]) -> list[Path]:
    if (folder := design_folder(project, stack)) is None:
        return []
    files = [file for file in folder.rglob("*") if file.suffix.lower() in kinds and file.is_file()]
    hidden = re.compile(r"(^|/)(\.|node_modules/|__MACOSX/)")
    files = [file for file in files if not (file.is_relative_to(project / APPROVED_FOLDER) or _is_pulled(file))]
    shown = [file for file in files if not hidden.search(file.relative_to(folder).as_posix())]
    return sorted(shown, key=lambda file: (kinds.index(file.suffix.lower()), len(file.parts), file))


def _is_pulled(file: Path) -> bool:
    """Whether `trueup design pull` saved it. It then belongs to a frame, which a link names."""
    return file.parent.parent.name == "figma" and file.with_name("frames.json").is_file()


def discover_targets(
    project: Path,
    stack: Stack | None,
    viewports: Sequence[int],
    warn: Callable[[str], None],
    *,
    survey: bool,
    every_route: bool = False,
) -> tuple[Target, ...]:
    """The screens that have a design, and in a `survey` the first routes, or `every_route`, at each viewport too."""
    routes = list(stack.routes if stack and stack.routes else ["/"])
    viewports = viewports or (DESKTOP,)
    screens: dict[tuple[str, int, _Scheme], Path | None] = {}
    designs = _designs(project, stack, routes, viewports, warn)
    for design in sorted(designs, key=lambda design: design.width is None):
        for width in [design.width] if design.width else viewports:
            screens.setdefault((design.route, width, design.scheme), design.file)
    if spare := [design.file.name for design in designs if design.file not in screens.values()]:
        warn(f"Not used, since another design is for the same screen: {first_few(spare)}.")
    if survey:
        designed = {route for route, _, _ in screens}
        paths = list(dict.fromkeys(route.partition("?")[0] for route in routes))  # the states of a page count as one
        beyond = [] if every_route else paths[_MAX_ROUTES:]
        if left := [route for route in routes if route.partition("?")[0] in beyond and route not in designed]:
            advice = "Ask for one, or list 'targets'."
            warn(f"Of {len(routes)} routes, {len(left)} were left out: {first_few(left)}. {advice}")
        wanted = [(route, width, None) for route in routes if route not in left for width in viewports]
        screens = dict.fromkeys(wanted) | screens
    order = sorted(screens, key=lambda screen: (routes.index(screen[0]), -screen[1], screen[2] or ""))
    return tuple(_target(project, *screen, screens[screen]) for screen in order)


def targets_at(route: str, viewports: Sequence[int]) -> list[Target]:
    """The targets that a survey makes for a route with no design."""
    return [_target(Path(), route, width, None, None) for width in viewports]


def _target(project: Path, route: str, width: int, scheme: _Scheme, design: Path | None) -> Target:
    name = "-".join(filter(None, [_slug(route) or "home", str(width), scheme]))
    target = Discovered(name=name, route=route, viewport_width=width, color_scheme=scheme)
    return evolve(target, design_ref=design.relative_to(project).as_posix(), full_page=True) if design else target


def _designs(
    project: Path, stack: Stack | None, routes: Sequence[str], viewports: Sequence[int], warn: Callable[[str], None]
) -> list[_Design]:
    if (folder := design_folder(project, stack)) is None:
        return []
    read = {file: _read(file, folder, routes, viewports) for file in _files(project, stack, _KINDS)}
    has_pages = any(design and file.suffix.lower() in _PAGES for file, design in read.items())
    # A picture in a folder below a page is taken for one that the page shows.
    unmatched = [
        file.relative_to(project).as_posix()
        for file, design in read.items()
        if not (design or (has_pages and file.parent != folder and file.suffix.lower() not in _PAGES))
    ]
    if unmatched:
        warn(
            f"No route matches {first_few(unmatched)}. Name a design after its route ({first_few(routes)}), "
            "as in home.html or about-mobile.png, or set it as a target's 'design_ref'."
        )
    exported = {file.with_suffix("") for file in read}
    unread = [
        file.relative_to(project).as_posix()
        for file in _files(project, stack, _UNREAD)
        if file.with_suffix("") not in exported and not (has_pages and file.parent != folder)
    ]
    if unread:
        advice = "Export each screen as PNG, JPEG, WebP or HTML, and name it after its route."
        warn(f"Not read: {first_few(unread)}. {advice}")
    # No screen has such a width, so it would make a target that nobody designed.
    reduced = [
        file
        for file, own in read.items()
        if own and own.width not in {*viewports, *_USUAL_WIDTHS} and may_be_reduced(file)
    ]
    for file in reduced:
        warn(f"Not used: {file.name} {IF_REDUCED} If not, put its width in its name.")
    return [design for file, design in read.items() if design and file not in reduced]


def _route_named(name: str, routes: Sequence[str]) -> tuple[str, list[str]] | None:
    """The longest run of words that names a route, and the words around it, if those name a width or a scheme."""
    by_slug = dict.fromkeys(_HOME, routes[0]) | {_slug(route): route for route in reversed(routes)}
    words = _slug(_SCALE.sub("", name)).split("-")
    spans = [(start, start + size) for size in range(len(words), -1, -1) for start in range(len(words) - size + 1)]
    for start, end in spans if words not in (["403"], ["404"], ["500"], ["503"]) else ():
        route, rest = by_slug.get("-".join(words[start:end])), words[:start] + words[end:]
        if route is not None and all(_WIDTH.fullmatch(word) or word in (*_SCREENS, *_PLAIN) for word in rest):
            return route, rest
    return None


def _read(file: Path, folder: Path, routes: Sequence[str], viewports: Sequence[int]) -> _Design | None:
    if not (found := _route_named(file.relative_to(folder).with_suffix("").as_posix(), routes)):
        return None
    route, rest = found
    width = next((int(number[1]) for word in rest if (number := _WIDTH.fullmatch(word))), None)
    width = width or _drawn_width(file, viewports) or next((_SCREENS[word] for word in rest if word in _SCREENS), None)
    if width is None and not _adapts(file):
        width = max(viewports)
    return _Design(file, route, width, "dark" if "dark" in rest else None)


def targets_for(
    designs: Sequence[Design], stack: Stack | None, warn: Callable[[str], None], asked: Sequence[str] = ()
) -> tuple[Target, ...]:
    """A target for each design, at its width and on the route it is named after. A lone one gets the `asked` route."""
    routes = [*(stack.routes if stack and stack.routes else ["/"]), *asked]
    targets: dict[str, Target] = {}
    spare = []
    for design in designs:
        found = _route_named(design.name, routes)
        route, rest = ((asked or routes)[0], []) if len(designs) == 1 and (asked or not found) else found or ("", [])
        target = _target(Path(), route, design.width or DESKTOP, "dark" if "dark" in rest else None, None)
        if route and target.name not in targets:
            targets[target.name] = evolve(target, design_ref=design.reference or str(design.file), full_page=True)
        else:
            spare.append(f"'{design.name}' {design.reference}".strip())
    advice = f"Name each after its route ({first_few(routes)}), or set it as a target's 'design_ref'."
    message = f"These screens match no route, or one that another has: {first_few(spare)}. {advice}"
    if not targets:
        raise TrueupError(message)
    if spare:
        warn(message)
    return tuple(targets.values())


def _adapts(file: Path) -> bool:
    """Whether it is a page with breakpoints: its own, those of a stylesheet beside it, or Tailwind's."""
    if file.suffix.lower() not in _PAGES:
        return False
    page = TextFile.read(file).text
    sheets = (file.parent / name for name in re.findall(r"""href=["']([^"':]{1,200}\.css)""", page))
    texts = [page, *(TextFile.read(sheet).text for sheet in sheets if sheet.is_file())]
    return any(_BREAKPOINT.search(text) for text in texts)


def _drawn_width(file: Path, viewports: Sequence[int]) -> int | None:
    """A PNG's width in CSS pixels."""
    if not (size := png_size(file)):
        return None
    width = drawn_width(size[0], file.name, viewports)
    return width if 200 <= width < 4000 else None


def png_size(file: Path) -> tuple[int, int] | None:
    with file.open("rb") as stream:
        head = stream.read(24)
    return (int.from_bytes(head[16:20]), int.from_bytes(head[20:])) if head.startswith(_PNG) else None


def may_be_reduced(file: Path) -> bool:
    """Whether Figma may have shrunk it. Not if it is a tablet's size, or its name gives its width or scale."""
    size = png_size(file) or (0, 0)
    is_named = _SCALE.search(file.name) or str(size[0]) in file.name
    return max(size) == _FIGMA_CAP and min(size) != _SCREENS["tablet"] and not is_named


def drawn_width(pixels: int, name: str, viewports: Sequence[int]) -> int:
    """The width in CSS pixels of a picture that is so many pixels wide, by its name or by the usual screens."""
    if scale := _SCALE.search(name):
        return round(pixels / float(scale[1]))
    usual = (pixels // times for times in (1, 2, 3) if pixels / times in {*viewports, *_USUAL_WIDTHS})
    return next(usual, pixels if pixels <= max(_USUAL_WIDTHS) else pixels // 2)


def _slug(text: str) -> str:
    """`/About_Us.html`, `AboutUs` and `about us/index` are all `about-us`. So is `/frame?id=about--us`."""
    text = text.rpartition("=")[2]
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", "-", unicodedata.normalize("NFC", unquote(text))).casefold()
    return "-".join(re.findall(r"[^\W_]+", re.sub(r"(/index)?(\.html?)?$", "", text)))
