"""Recognises a web project: which app it holds, and the config that suits that app."""

import os
import re
import shlex
import sys
from pathlib import Path

from attrs import evolve

from trueup import Config, Serve, Stack, TextFile, TrueupError
from trueup.internal import ConfigFile
from trueup_web._detect.frameworks import DENIED, FILES, FLUTTER, FRAMEWORKS, NATIVE_SHELLS, NODE, VITE, Framework
from trueup_web._detect.package import Package, code_of, own_packages, sources
from trueup_web._detect.routes import ordered, vite_root
from trueup_web._detect.servers import server_of
from trueup_web._detect.start_command import own_script, script_of, serve_of
from trueup_web._detect.storybook import STORYBOOK, serve_storybook

_MANIFESTS = ("package.json", "pubspec.yaml")
_SAMPLES = {"example", "examples", "fixtures", "templates", "test", "tests", "e2e", "design", "designs"}
_SITES = ("", "public", "site", "www", "src", "docs")
# -I: a file of the project must not stand in for a module of the standard library.
_FILE_SERVER = f"{shlex.quote(sys.executable)} -I -u -m http.server 0 --bind 127.0.0.1"
_STYLED = {".css", ".scss", ".sass", ".less", ".styl", ".jsx", ".tsx", ".vue", ".svelte", ".astro"}
_VITE_ENTRIES = ("index.html", "src/index.html", "app/root.tsx", "app/root.jsx", "src/routes/__root.tsx")
"""A page, or else the root route of React Router, Remix or TanStack Start."""
_VIEWS = {"react": "React", "vue": "Vue", "svelte": "Svelte"}


def recognise(project: Path) -> Stack | None:
    package = Package.read(project)
    own = _app(project, project)
    if package and not _is_app(project):
        _refuse_nx(package)
    if package and any(project.glob(".storybook/main.*")) and (_asks_for_storybook(project) or not _is_app(project)):
        stack = _stack(project, project, STORYBOOK, serve_storybook(package))
        return evolve(stack, package_manager=package.package_manager())
    if _is_app(project):
        return own
    if not (project / "index.html").is_file() and (server := server_of(project)) and not _only_app(project):
        return _stack(project, project, *server)
    if not (package and package.is_workspace) and (own or (project / "index.html").is_file()):
        return own or _files(project)
    if app := _only_app(project):
        return _app(project, app)
    return own or _files(project)


def _refuse_nx(package: Package) -> None:
    """Raise for an Nx workspace: its apps have no package.json, and the framework's command finds none of them."""
    root, usual = package.folder, script_of(package, _framework(package))
    if (root / "nx.json").is_file() and not usual and not _asks_for_storybook(root):
        projects = (file.parent for file in sources(root, depth=3) if file.name == "project.json")
        apps = [folder for folder in projects if '"application"' in code_of(root / folder / "project.json")]
        if names := [folder.name or root.name for folder in sorted(apps) if not folder.name.endswith("e2e")]:
            raise TrueupError(
                f"{root} is an Nx workspace, with the apps {', '.join(names)}. Say how to serve one in trueup.yaml, "
                f'as in `serve: {{ cmd: "npx nx serve {names[0]}" }}`, and list its routes under `targets`.'
            )


def _asks_for_storybook(project: Path) -> bool:
    config = ConfigFile.of(project)
    return bool(config and re.search(r"\bcmd\b.*\bstorybook\b", TextFile.read(config.path).text))


def _app(project: Path, folder: Path) -> Stack | None:
    if _is_flutter(folder):
        return _stack(project, folder, FLUTTER, Serve(cmd=f"{_FILE_SERVER} -d build/web", reload_cmd=FLUTTER.command))
    package = Package.read(folder)
    return _node(project, package) if package else None


def _only_app(project: Path) -> Path | None:
    below = {file.parent for file in sources(project, depth=3) if file.name in _MANIFESTS and file.parent.parts}
    apps = [folder for folder in sorted(below) if not _SAMPLES & {*folder.parts} and _is_app(project / folder)]
    if len(apps) > 1:
        names = ", ".join(map(str, apps))
        raise TrueupError(f"{project} holds {len(apps)} apps: {names}. Give the folder of the one that you mean.")
    return project / apps[0] if apps else None


def _is_app(folder: Path) -> bool:
    """Whether it surely has pages of its own. A library, or a workspace's root, may depend on a framework too."""
    if not (package := Package.read(folder)):
        return _is_flutter(folder) and (folder / "web").is_dir()
    framework = _framework(package)
    if framework.package == VITE.package:
        return any((vite_root(folder) / page).is_file() for page in _VITE_ENTRIES)
    return bool(own_script(package, framework) or (framework.id == "expo" and "start" in package.scripts))


def _framework(package: Package) -> Framework:
    known = (framework for framework in FRAMEWORKS if framework.package in package.dependencies)
    # A workspace may keep the dependency at its root, so the script counts too.
    framework = next(known, None) or next(
        (framework for framework in FRAMEWORKS if own_script(package, framework)), NODE
    )
    view = next((name for name in _VIEWS if name in package.dependencies), None)
    if package.dependencies & {"@ionic/angular", "@ionic/react", "@ionic/vue"}:
        # Capacitor copies the built app into the native projects, and Ionic's Angular build goes to www.
        deny = (*framework.deny, *NATIVE_SHELLS, "/www/**")
        return evolve(framework, id="ionic", name="an Ionic app", platform="ionic", deny=deny)
    if framework is VITE and view:
        return evolve(framework, id=f"vite-{view}", name=f"a Vite {_VIEWS[view]} app")
    return framework


def _node(project: Path, package: Package) -> Stack | None:
    framework = _framework(package)
    if not (framework.command or script_of(package, framework)):
        return None
    manager = package.package_manager()
    stack = _stack(project, package.folder, framework, serve_of(package, framework, manager))
    return evolve(stack, package_manager=manager)


def _is_flutter(folder: Path) -> bool:
    spec = folder / "pubspec.yaml"
    return spec.is_file() and bool(re.search(r"\bflutter\b", TextFile.read(spec).text))


def _files(project: Path) -> Stack | None:
    site = next((project / name for name in _SITES if (project / name / "index.html").is_file()), None)
    return _stack(project, site, FILES, Serve(cmd=_FILE_SERVER)) if site else None


def _stack(project: Path, app: Path, framework: Framework, serve: Serve) -> Stack:
    folder = "" if app == project else app.relative_to(project).as_posix()
    shared = [
        Path(os.path.relpath(package, project.resolve())).as_posix()
        for package in own_packages(app)
        if any(file.suffix in _STYLED for file in sources(package))
    ]

    def inside(globs: tuple[str, ...]) -> tuple[str, ...]:
        """The globs applied to the app, and to the workspace's packages that give it styles or components."""
        return tuple(f"{home}/{glob.lstrip('/')}" if home else glob for home in (folder, *shared) for glob in globs)

    def there(command: str) -> str:
        return f"cd {shlex.quote(f'./{folder}')} && {command}" if folder else command

    serve = evolve(serve, cmd=there(serve.cmd), reload_cmd=serve.reload_cmd and there(serve.reload_cmd))
    config = Config(
        platform=framework.platform,
        allow=inside(framework.allow),
        deny=inside((*DENIED, *framework.deny)),
        ambiguous=inside(framework.ambiguous),
        serve=evolve(serve, ready_timeout=framework.seconds),
    )
    name = f"{framework.name} in {folder}" if folder else framework.name
    return Stack(name=name, config=config, framework=framework.id, routes=ordered(framework.routes(app)), folder=folder)
