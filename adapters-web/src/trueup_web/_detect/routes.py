"""Finds an app's static routes without running it. A route that takes a parameter or serves data is left out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from trueup import TextFile
from trueup_web._detect.package import code_of, sources

_SCRIPTS = (".js", ".jsx", ".ts", ".tsx")
_GROUP = re.compile(r"\([^.)][^)]*\)")
_NO_PAGE = re.compile(r"[\[\]:*?$(){}@]|^/api(/|$)|/(40[134]|50[03])(\.html?|/)?$", re.IGNORECASE)
LOGS_OUT = re.compile(
    r"(?<![a-z])(?i:(log|sign)[-_]?(out|off)|end[-_]?session|sessions?[#/](destroy|delete|end)"
    r"|abmelden|ausloggen|d[eé]connexion|cerrar[-_]?sesi[oó]n|uitloggen)(?![a-z])|(Log|Sign)[Oo]ut(?![a-z])"
)
"""Matches a route or handler that logs out. To open such a page would end the login of every other target."""
_NOT_PAGES = {"design", "designs", "partials", "includes", "templates", "components", "test", "tests"}
_ROUTER = re.compile(r"<Route\b|\bcreate\w*Router?\(|\buseRoutes\(|\bRoute(RecordRaw|Object|Config)\b")
_ROOT_TABLE = re.compile(r"\bcreate\w*Router\(|<(Browser|Hash)?Router\b|\bRouteConfig\b")
_FILE_ROUTE = re.compile(r"""\bcreate(?:Lazy)?FileRoute\(\s*["'`]([^"'`]+)""")
_OPTIONAL = re.compile(r"\[\[.*\]\]|:\w+(\(.*\))?\?|\{-\$\w+\}|\(\$\w+\)")
"""A parameter that may be left out, as Next.js, SvelteKit, Nuxt, the routers and Remix write it."""
_LOCALE = re.compile(r"\[(locale|lang|lng|language)\]")
_DEFAULT_LOCALE = re.compile(r"""\b(?:defaultLocale|fallbackLng)\s*[:=]\s*["']([\w-]+)["']""")
_VITE_ROOT = re.compile(r"""\broot\s*:\s*(?:[\w.]+\((?:[\w.]+(?:\(\))?\s*,\s*|new URL\()?)?["']([^"']+)["']""")
_NUXT_SOURCE = re.compile(r"""\bsrcDir\s*:\s*["']([^"']*)["']""")
_HASHED = re.compile(r"HashRouter|HashHistory|withHashLocation|useHash\s*:\s*true")
_BASENAME = re.compile(r"""(?:\bbasename\s*[:=]\s*\{?|createWebHistory\()\s*["'](/[^"']*)["']""")
_ENTRY = re.compile(r"""<script[^>]*\bsrc=["']?(?!/?assets/|https?:)[^>]*\.[jt]sx?\b""", re.IGNORECASE)
_TEMPLATE_TAG = re.compile(r"^\s*\{%-? *(load|extends|block|include)\b", re.MULTILINE)
_SAMPLES = re.compile(r"<(pre|code|script|textarea)\b.*?</\1>", re.DOTALL | re.IGNORECASE)
_MAX_SCRIPTS, _MAX_BYTES = 2000, 200_000


def ordered(routes: Iterable[str]) -> tuple[str, ...]:
    """The routes that are pages and safe to open, each once, shallowest first."""
    harmless = (route for route in routes if ".html?id=" in route or not LOGS_OUT.search(route))
    pages = {quote(route, safe="/#%?=") for route in harmless if not _NO_PAGE.search(route.replace(".html?id=", ""))}
    return tuple(sorted(pages or {"/"}, key=lambda route: (route.rstrip("/").count("/"), route)))


def of_html(app: Path) -> Iterator[str]:
    for file in sources(app):
        is_shown = not (_is_private(file) or _NOT_PAGES & {part.lower() for part in file.parts})
        if is_shown and file.suffix.lower() in (".html", ".htm") and not _is_template(app / file):
            yield "/" + (file.as_posix().removesuffix(file.name) if file.stem == "index" else file.as_posix())


def _is_template(file: Path) -> bool:
    """Whether a file is a server's template. As it stands it is no page, and its links lead nowhere."""
    return file.is_file() and bool(_TEMPLATE_TAG.search(_SAMPLES.sub("", TextFile.read(file).text)))


def vite_root(app: Path) -> Path:
    """The folder that Vite serves."""
    named = (app / name for file in app.glob("vite.config.*") for name in _VITE_ROOT.findall(code_of(file)))
    return next((folder for folder in named if (folder / "index.html").is_file()), app)


def of_vite(app: Path) -> Iterator[str]:
    root = vite_root(app)
    pages = (route for route in of_html(root) if not route.startswith(("/src/", "/public/")))
    yield from (route for route in pages if _is_own(root, route))
    yield from of_router(app)
    yield from _of_flat_routes(app)


def _of_flat_routes(app: Path) -> Iterator[str]:
    """The routes by Remix's file convention, which React Router offers too. A module with no component is no page."""
    table = "".join(code_of(file) for file in app.glob("app/routes.[jt]s"))
    if not any(app.glob("app/root.[jt]s*")) or (table and "flatRoutes" not in table):
        return
    for file in _under(app, ("app/routes",), _SCRIPTS):
        is_route = len(file.parts) == 1 or (len(file.parts) == 2 and file.stem in ("route", "index"))
        if is_route and re.search(r"\bexport\s+default\b|\bas default\b", code_of(app / "app/routes" / file)):
            name = file.parent.name or file.stem
            yield from _shown(re.sub(r"(^|\.)_index$", ".", name).replace(".", "/"))


def _shown(path: str) -> Iterator[str]:
    """A path without its pathless and optional parts. One that ends in a pathless part is a layout, and is skipped."""
    parts = [part for part in path.split("/") if not _OPTIONAL.fullmatch(part)]
    kept = [part for part in parts if not (part.startswith("_") or _GROUP.fullmatch(part))]
    if parts[-1:] == kept[-1:]:
        yield "/" + "/".join(part.removesuffix("_") for part in kept if part)


def _is_own(app: Path, route: str) -> bool:
    """Whether a page is a Vite entry, which loads a source file, and not a report or a native shell's copy."""
    page = app / (route[1:] + "index.html" * route.endswith("/"))
    return page.is_file() and bool(_ENTRY.search(TextFile.read(page).text))


def of_next(app: Path) -> Iterator[str]:
    routes = list(_next_pages(app))
    locale = _locale_of(app) if any(_LOCALE.match(route[1:]) for route in routes) else ""
    return (re.sub(f"^/{_LOCALE.pattern}", locale, route) or "/" for route in routes)


def _locale_of(app: Path) -> str:
    """The prefix to use for a leading `/[locale]`. Empty if middleware leads a visitor to their own."""
    if any(any(app.glob(f"{folder}{name}.[jt]s")) for folder in ("", "src/") for name in ("middleware", "proxy")):
        return ""
    files = (app / file for file in sources(app, depth=3) if re.search(r"i18n|config|locale|routing", str(file)))
    found = (_DEFAULT_LOCALE.search(code_of(file)) for file in files if file.suffix in (*_SCRIPTS, ".mjs"))
    return "/" + next((setting[1] for setting in found if setting), "en")


def _next_pages(app: Path) -> Iterator[str]:
    for file in _under(app, ("app", "src/app"), (*_SCRIPTS, ".mdx")):
        if file.stem == "page" and not _is_private(file):
            yield _route(file.parent)
    pages = _under(app, ("pages", "src/pages"), (*_SCRIPTS, ".mdx"))
    yield from (_route(file.with_suffix("")) for file in pages if not _is_private(file) and "." not in file.stem)


def of_nuxt(app: Path) -> Iterator[str]:
    named = (name for file in app.glob("nuxt.config.*") for name in _NUXT_SOURCE.findall(code_of(file)))
    pages = _under(app, [f"{folder or '.'}/pages" for folder in (*named, "app", ".", "src")], (".vue",))
    return (
        _route(file.with_name(re.sub(r"(\.client|\.server)?\.vue$", "", file.name)))
        for file in pages
        if not _is_private(file)
    )


def of_sveltekit(app: Path) -> Iterator[str]:
    pages = _under(app, ("src/routes",), (".svelte", ".md", ".svx"))
    return (_route(file.parent) for file in pages if file.name.startswith("+page"))


def of_astro(app: Path) -> Iterator[str]:
    pages = _under(app, ("src/pages",), (".astro", ".md", ".mdx", ".html"))
    return (_route(file.with_suffix("")) for file in pages if not _is_private(file))


def of_expo(app: Path) -> Iterator[str]:
    files = list(_under(app, ("src/app", "app"), _SCRIPTS))
    if any(file.stem == "_layout" for file in files):  # without Expo Router, `app` is a folder like any other
        pages = (file for file in files if not _is_private(file) and not re.search(r"[+.]", file.stem))
        yield from (_route(file.with_suffix("")) for file in pages)


def of_router(app: Path) -> Iterator[str]:
    """The paths that React Router, Vue Router or TanStack Router are given as plain strings."""
    scripts = list(_scripts(app))
    code, tables = "\n".join(scripts), list(filter(_ROUTER.search, scripts))
    base = "/#" if _HASHED.search(code) else found[1].rstrip("/") if (found := _BASENAME.search(code)) else ""
    layouts = _layouts(_FILE_ROUTE.findall(code))
    yield "/"
    for table in tables:
        from trueup_web._detect.route_tables import paths_in  # loads a parser

        paths = paths_in(table, is_root=len(tables) == 1 or bool(_ROOT_TABLE.search(table)))
        yield from (base + route for path in paths if path not in layouts for route in _shown(path) if route != "/")


def _layouts(paths: Sequence[str]) -> set[str]:
    """TanStack's file routes that have others inside them. The page at such a path is its index, if it has one."""
    return {path[: slash.start()] for path in paths for slash in re.finditer("/", path)}


def of_angular(app: Path) -> Iterator[str]:
    """The top-level routes of Angular's root table. A child's path is relative, and may be in another file."""
    base = "/#/" if any(_HASHED.search(code_of(file)) for file in app.glob("src/app/app[.-]*.ts")) else "/"
    yield "/"
    for name in ("app.routes.ts", "app-routing.module.ts", "app-routing-module.ts"):
        for entry in _outermost(code_of(app / "src/app" / name)):
            if (path := re.search(r"""\bpath\s*:\s*["']([^"']+)["']""", entry)) and "redirectTo" not in entry:
                yield base + path[1]


def _outermost(code: str) -> Iterator[str]:
    """The text of each outermost pair of braces, without the braces nested in it."""
    depth, own = 0, ""
    for piece in re.split(r"([{}])", code):
        depth += (piece == "{") - (piece == "}")
        if depth == 1:
            own += piece
        elif depth == 0 and own:
            yield own
            own = ""


def _scripts(app: Path) -> Iterator[str]:
    folder = next((path for path in (vite_root(app), app / "src", app / "app") if path != app and path.is_dir()), None)
    names = (file for file in (sources(folder) if folder else ()) if file.suffix in _SCRIPTS)
    own = [name for name in names if not re.search(r"\.(test|spec|stories|gen)\.|__tests__", str(name))]
    files = ((folder or app) / name for name in own[:_MAX_SCRIPTS])
    return (code_of(file) for file in files if file.is_file() and file.stat().st_size < _MAX_BYTES)


def _under(app: Path, folders: Sequence[str], endings: Sequence[str]) -> Iterator[Path]:
    """The files of the first of these folders that exists."""
    folder = next((app / name for name in folders if (app / name).is_dir()), None)
    return (file for file in (sources(folder) if folder else ()) if file.suffix in endings)


def _is_private(file: Path) -> bool:
    return any(part.startswith("_") for part in file.parts)


def _route(path: Path) -> str:
    parts = [part for part in path.parts if not (_GROUP.fullmatch(part) or _OPTIONAL.fullmatch(part))]
    return "/" + "/".join(parts[:-1] if parts[-1:] == ["index"] else parts)
