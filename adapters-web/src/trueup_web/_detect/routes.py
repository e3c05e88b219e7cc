"""Finds an app's static routes without running it. A route that takes a parameter or serves data is left out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from trueup import TextFile
from trueup_web._detect.package import code_of, sources

_SCRIPTS = (".js", ".jsx", ".ts", ".tsx")
_GROUP = re.compile(r"\([^.)][^)]*\)")
_NO_PAGE = re.compile(r"[\[\]:*?$(){}@]|^/api(/|$)|/(404|500)(\.html?|/)?$", re.IGNORECASE)
LOGS_OUT = re.compile(
    r"(?<![a-z])(?i:(log|sign)[-_]?(out|off)|end[-_]?session|sessions?[#/](destroy|delete|end)"
    r"|abmelden|ausloggen|d[eé]connexion|cerrar[-_]?sesi[oó]n|uitloggen)(?![a-z])|(Log|Sign)[Oo]ut(?![a-z])"
)
"""In a route, or in the name of what handles it. To open such a page would end the login of every other target."""
_NOT_PAGES = {"design", "designs", "partials", "includes", "templates", "components", "test", "tests"}
_ROUTER = re.compile(r"<Route\b|\bcreate(Browser|Hash|File)?Router?\(|\buseRoutes\(|\bRoute(RecordRaw|Object)\b")
_ABSOLUTE = re.compile(r"""(?:\bpath\s*[:=]\s*\{?|createFileRoute\()\s*["'](/[^"']*)["'](?!\s*(?:\+|,\s*redirect))""")
_HASHED = re.compile(r"HashRouter|HashHistory|withHashLocation|useHash\s*:\s*true")
_BASENAME = re.compile(r"""(?:\bbasename\s*[:=]\s*\{?|createWebHistory\()\s*["'](/[^"']*)["']""")
_ENTRY = re.compile(r"""<script[^>]*\bsrc=["']?(?!/?assets/|https?:)[^>]*\.[jt]sx?\b""", re.IGNORECASE)
_TEMPLATE_TAG = re.compile(r"^\s*\{%-? *(load|extends|block|include)\b", re.MULTILINE)
_SAMPLES = re.compile(r"<(pre|code|script|textarea)\b.*?</\1>", re.DOTALL | re.IGNORECASE)
_MAX_SCRIPTS, _MAX_BYTES = 2000, 200_000


def ordered(routes: Iterable[str]) -> tuple[str, ...]:
    """Each page once, shallowest first."""
    harmless = (route for route in routes if ".html?id=" in route or not LOGS_OUT.search(route))
    pages = {quote(route, safe="/#%?=") for route in harmless if not _NO_PAGE.search(route.replace(".html?id=", ""))}
    return tuple(sorted(pages or {"/"}, key=lambda route: (route.rstrip("/").count("/"), route)))


def of_html(app: Path) -> Iterator[str]:
    for file in sources(app):
        is_shown = not (_is_private(file) or _NOT_PAGES & {part.lower() for part in file.parts})
        if is_shown and file.suffix.lower() in (".html", ".htm") and not _is_template(app / file):
            yield "/" + (file.as_posix().removesuffix(file.name) if file.stem == "index" else file.as_posix())


def _is_template(file: Path) -> bool:
    """A server would fill it in. As it stands it is no page, and its links lead nowhere."""
    return file.is_file() and bool(_TEMPLATE_TAG.search(_SAMPLES.sub("", TextFile.read(file).text)))


def of_vite(app: Path) -> Iterator[str]:
    yield from (route for route in of_html(app) if not route.startswith(("/src/", "/public/")) and _is_own(app, route))
    yield from of_router(app)


def _is_own(app: Path, route: str) -> bool:
    """Not a report, or a native shell's copy of the app: Vite's entry pages load a source file."""
    page = app / (route[1:] + "index.html" * route.endswith("/"))
    return page.is_file() and bool(_ENTRY.search(TextFile.read(page).text))


def of_next(app: Path) -> Iterator[str]:
    for file in _under(app, ("app", "src/app"), (*_SCRIPTS, ".mdx")):
        if file.stem == "page" and not _is_private(file):
            yield _route(file.parent)
    pages = _under(app, ("pages", "src/pages"), (*_SCRIPTS, ".mdx"))
    yield from (_route(file.with_suffix("")) for file in pages if not _is_private(file) and "." not in file.stem)


def of_nuxt(app: Path) -> Iterator[str]:
    pages = _under(app, ("app/pages", "pages", "src/pages"), (".vue",))
    return (_route(file.with_name(file.name.partition(".")[0])) for file in pages if not _is_private(file))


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
    """The absolute paths that React Router, Vue Router or TanStack Router are given as plain strings."""
    scripts = list(_scripts(app))
    code, tables = "\n".join(scripts), "\n".join(filter(_ROUTER.search, scripts))
    base = "/#" if _HASHED.search(code) else found[1].rstrip("/") if (found := _BASENAME.search(code)) else ""
    yield "/"
    yield from (base + path.rstrip("/") for path in _ABSOLUTE.findall(tables) if path != "/" and "/_" not in path)


def of_angular(app: Path) -> Iterator[str]:
    """The top level of the root table. A child's path is relative, and may be in another file."""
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
    names = [file for file in _under(app, ("src",), _SCRIPTS) if not re.search(r"\.(test|spec|stories)\.", file.name)]
    files = (app / "src" / name for name in names[:_MAX_SCRIPTS] if "__tests__" not in name.parts)
    return (code_of(file) for file in files if file.is_file() and file.stat().st_size < _MAX_BYTES)


def _under(app: Path, folders: Sequence[str], endings: Sequence[str]) -> Iterator[Path]:
    """The files of the first of these folders that exists."""
    folder = next((app / name for name in folders if (app / name).is_dir()), None)
    return (file for file in (sources(folder) if folder else ()) if file.suffix in endings)


def _is_private(file: Path) -> bool:
    return any(part.startswith("_") for part in file.parts)


def _route(path: Path) -> str:
    parts = [part for part in path.parts if not _GROUP.fullmatch(part)]
    return "/" + "/".join(parts[:-1] if parts[-1:] == ["index"] else parts)
