"""Finds a Storybook's stories without running it. Each has the id that Storybook gives it."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from trueup import Serve
from trueup_web._detect.frameworks import FRAMEWORKS, Framework
from trueup_web._detect.package import Package, code_of, sources
from trueup_web._detect.start_command import EXEC

_STORIES = re.compile(r"(.*)\.stor(?:y|ies)\.(?:[cm]?[jt]sx?|svelte)")
_GLOB = re.compile(r"""["']\.\./((?:[^"'*@({/]*/)*)[^"']*stor(?:y|ies)[^"']*["']""")
_SPECIFIER = re.compile(r"""\{[^{}]*\bdirectory:\s*["']\.\./([^"']*)["'](?:[^{}]|\{[^{}]*\})*\}""")
_PREFIX = re.compile(r"""\btitlePrefix:\s*["']([^"']*)""")
_PUNCTUATION = re.compile(r"""[ ’–—―′¿'`~!@#$%^&*()_|+\-=?;:",.<>{}\[\]\\/]+""")  # noqa: RUF001
_BUILDER = re.compile(r"\bng run \S+:storybook\b")
_PORT = 6006


def stories_of(app: Path) -> Iterator[str]:
    from trueup_web._detect.story_files import StoryFile, SvelteStories  # loads a parser

    folders = _folders("\n".join(code_of(file) for file in app.glob(".storybook/main.*")))
    for file in sources(app):
        folder = next((path for path in folders if file.is_relative_to(path)), None)
        if folder and (named := _STORIES.fullmatch(file.name)):
            own = (SvelteStories if file.suffix == ".svelte" else StoryFile)(app / file)
            title = own.setting("title") or _title([*file.relative_to(folder).parts[:-1], named[1]])
            component = own.setting("id") or f"{folders[folder]}/{title}"
            yield from (f"/iframe.html?id={_id(component)}--{_id(_words(name))}" for name in own.stories())


def _folders(settings: str) -> dict[Path, str]:
    """The folders that have stories, each with its title prefix."""
    prefixed = {Path(match[1]): "".join(_PREFIX.findall(match[0])) for match in _SPECIFIER.finditer(settings)}
    plain = {Path(folder): "" for folder in _GLOB.findall(_SPECIFIER.sub("", settings))}
    return (prefixed | plain) or {Path("src"): ""}


def _title(parts: list[str]) -> str:
    is_redundant = len(parts) > 1 and parts[-1].lower() in ("index", parts[-2].lower())
    return "/".join(parts[:-1] if is_redundant else parts)


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\n])(?=[A-Z][a-z])|(?<=[a-zA-Z])(?=\d)|(?<=\d)(?=[a-zA-Z])", " ", name)


def _id(text: str) -> str:
    return _PUNCTUATION.sub("-", text.lower()).strip("-")


STORYBOOK = Framework(
    id="storybook",
    name="a Storybook",
    seconds=180,
    allow=FRAMEWORKS[-1].allow,
    deny=("**/*.stories.*", "**/storybook-static/**"),
    routes=stories_of,
)


def serve_storybook(package: Package) -> Serve:
    manager = package.package_manager()
    command = f"{EXEC[manager]} storybook dev -p {_PORT} --ci --disable-telemetry"
    # Storybook for Angular starts only through Angular's builder.
    if script := next((name for name, line in package.scripts.items() if _BUILDER.search(line)), None):
        options = f"{'-- ' * (manager == 'npm')}--port {_PORT} --ci --disable-telemetry"
        command = f"{manager} run {shlex.quote(script)} {options}"
    return Serve(cmd=command, url=f"http://localhost:{_PORT}")
