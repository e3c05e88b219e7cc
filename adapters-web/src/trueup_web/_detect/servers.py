"""Apps whose pages come from a server in Python, Ruby or PHP."""

import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from attrs import evolve

from trueup import Serve, TextFile
from trueup_web._detect.frameworks import STYLES, Framework
from trueup_web._detect.package import Package, sources
from trueup_web._detect.routes import LOGS_OUT

_SERVER = Framework(name="", ambiguous=("**/*.config.*",))
_ENVIRONMENTS = (".venv", "venv", "env")
_DJANGO_PATH = r"""^\s*path\(\s*["']([^"'<]*)["'],\s*(?:include\(["']([\w.]+))?"""


def _matches(app: Path, glob: str, pattern: str) -> Iterator[str]:
    for file in sources(app, depth=3):
        if file.match(glob) and not file.name.startswith("test"):
            yield from (found[1] for found in _pages(pattern, app / file))


def _pages(pattern: str, file: Path) -> Iterator[re.Match[str]]:
    """The pattern's matches in a table of routes, but for those whose handler logs out."""
    text = TextFile.read(file).text if file.is_file() else ""
    handled = rf"{pattern}(?=(?P<handler>.*\n(?:@.*\n)*(?:async )?def \w+|.*))"
    return (found for found in re.finditer(handled, text, re.MULTILINE) if not LOGS_OUT.search(found["handler"]))


def _of_django(app: Path) -> Iterator[str]:
    """The routes of Django's root table, which is beside the settings, and of the tables that it includes."""
    tables = [file.with_name("urls.py") for pattern in ("*/settings.py", "*/settings") for file in app.glob(pattern)]
    for route, included in (found.groups("")[:2] for table in tables for found in _pages(_DJANGO_PATH, table)):
        inner = _pages(_DJANGO_PATH, app / f"{included.replace('.', '/')}.py")
        own = [found[1] for found in inner] if included else [""]
        yield from (f"/{route}{rest}" for rest in own if route != "admin/")


def _of_flask(app: Path) -> Iterator[str]:
    return _matches(app, "*.py", r"""^@app\.(?:route|get)\(\s*["'](/[^"'<]*)["'](?![^)]*methods=\[["']POST["']\])""")


def _of_rails(app: Path) -> Iterator[str]:
    yield "/"
    yield from (
        f"/{match}" for match in _matches(app, "config/routes.rb", r"""^  get ["']/?([\w/-]+)["']""") if match != "up"
    )


def _of_laravel(app: Path) -> Iterator[str]:
    routes = _matches(app, "routes/web.php", r"""^(?:<\?php )?Route::(?:get|view)\(\s*["']/?([\w/-]*)["']""")
    return (f"/{route}" for route in routes)


_OF_PYTHON = evolve(_SERVER, allow=(STYLES, "**/templates/**"), deny=("**/staticfiles/**", "**/site-packages/**"))
_DJANGO = evolve(_OF_PYTHON, id="django", name="a Django project", routes=_of_django)
_FLASK = evolve(_OF_PYTHON, id="flask", name="a Flask app", routes=_of_flask)
_RAILS = evolve(
    _SERVER, id="rails", name="a Rails app", allow=(STYLES, "app/{views,components}/**/*.erb"),
    deny=("/public/**", "**/builds/**"), routes=_of_rails,
)  # fmt: skip
_LARAVEL = evolve(
    _SERVER, id="laravel", name="a Laravel app", allow=(STYLES, "resources/**/*.{blade.php,vue,jsx,tsx}"),
    deny=("/storage/**",), routes=_of_laravel,
)  # fmt: skip


def server_of(app: Path) -> tuple[Framework, Serve] | None:
    """The app's server framework and how to serve it. Each command names its port, so a run can swap it."""
    if (app / "artisan").is_file():
        # With `public/hot`, pages would ask the user's own Vite for their styles.
        build = _script(app, "build")
        return _LARAVEL, _serve("php artisan serve --port=8000", 8000, build and f"rm -f public/hot && {build}")
    if (app / "bin/rails").is_file():
        tailwind = "bin/rails tailwindcss:build" if any(app.glob("app/assets/**/*tailwind*")) else None
        command = "bin/rails server -p 3000 -P tmp/trueup.pid"  # the copy may have the pid file of a running server
        return _RAILS, _serve(command, 3000, _script(app, "build:css") or tailwind)
    if (app / "manage.py").is_file() and "django" in TextFile.read(app / "manage.py").text.lower():
        return _DJANGO, _serve(f"{_python(app)} manage.py runserver 127.0.0.1:8000", 8000, _script(app, "build:css"))
    if module := _flask_module(app):
        command = f"{_python(app)} -m flask --app {shlex.quote(module)} run --debug --port 5000"
        return _FLASK, _serve(command, 5000, _script(app, "build:css"))
    return None


def _serve(command: str, port: int, reload_cmd: str | None) -> Serve:
    return Serve(cmd=command, url=f"http://127.0.0.1:{port}", reload_cmd=reload_cmd)


def _script(app: Path, name: str) -> str | None:
    package = Package.read(app)
    return f"{package.package_manager()} run {name}" if package and name in package.scripts else None


def _python(app: Path) -> str:
    own = (f"{name}/bin/python" for name in _ENVIRONMENTS if (app / name / "bin/python").exists())
    return next(own, "python" if shutil.which("python") else "python3")


def _flask_module(app: Path) -> str | None:
    files = [*sorted(app.glob("*.py")), *sorted(app.glob("*/__init__.py")), *sorted(app.glob("*/app.py"))]
    for file in (path for path in files if path.is_file() and not path.relative_to(app).parts[0].startswith("test")):
        if re.search(r"=\s*(flask\.)?Flask\(", TextFile.read(file).text):
            return (file.parent if file.stem == "__init__" else file).relative_to(app).as_posix()
    return None
