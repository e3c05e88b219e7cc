"""Published starter apps for the benchmark, and seeded faults in their sources."""

import json
import random
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

import bracex

NEXT = {"next": "16.4.3", "react": "19.3.0", "react-dom": "19.3.0"}
VITE = {"vite": "8.4.5"}
FAULTS = 8


@dataclass(frozen=True)
class App:
    package: str
    folders: dict[str, str]
    """Where each folder of the package goes."""
    dependencies: dict[str, str]
    command: str
    sources: str
    """Globs of the files that drift."""
    commit: str = ""
    """If set, `package` is a repository on GitHub, and `dependencies` are added to its own."""
    route: str = "/"
    files: dict[str, str] = field(default_factory=dict)
    """What it takes to serve it here."""


_NEXT = "node node_modules/next/dist/bin/next dev -p {port}"
_VITE = "node node_modules/vite/bin/vite.js --host 127.0.0.1 --port {port}"
_MODULES = ("create-next-app@16.4.3", {"dist/templates/app/js": "."}, NEXT)
_REACT_CONFIG = 'import react from "@vitejs/plugin-{}";\nexport default {{ plugins: [react()], {} }};\n'
_JSX_IN_JS = """esbuild: { loader: "jsx", include: /src.*js$/, exclude: [] },
  optimizeDeps: { esbuildOptions: { loader: { ".js": "jsx" } } }"""
_DJANGO = """import sys
from django.conf import settings
from django.core.management import execute_from_command_line

apps = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
middleware = ["sessions.middleware.Session", "auth.middleware.Authentication", "messages.middleware.Message"]
processors = ["django.contrib.auth.context_processors.auth", "django.contrib.messages.context_processors.messages"]
templates = {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}
settings.configure(
    DEBUG=True, SECRET_KEY="benchmark", ROOT_URLCONF="urls", STATIC_URL="/static/", STATICFILES_DIRS=["static"],
    INSTALLED_APPS=[f"django.contrib.{each}" for each in apps],
    MIDDLEWARE=[f"django.contrib.{each}Middleware" for each in middleware],
    TEMPLATES=[templates | {"OPTIONS": {"context_processors": processors}}],
)
urls = "from django.contrib import admin; from django.urls import path; urlpatterns = [path('', admin.site.urls)]"
open("urls.py", "w").write(urls)
execute_from_command_line([*sys.argv, "--noreload"])
"""
APPS = {
    "vue": App(
        "create-vue@3.22.3",
        {"template/base": ".", "template/code/default": ".", "template/entry/default": "."},
        VITE | {"vue": "3.5.48", "@vitejs/plugin-vue": "6.1.2"},
        _VITE,
        "src/**/*.vue",
    ),
    "scss": App(
        "startbootstrap-resume@7.0.6",
        {"dist": ".", "src/scss": "scss"},
        VITE | {"sass-embedded": "1.108.1", "bootstrap": "5.2.3"},
        _VITE,
        "scss/**/*.scss",
    ),
    "modules": App(*_MODULES, _NEXT, "app/*.module.css"),
    "modules-webpack": App(*_MODULES, f"{_NEXT} --webpack", "app/*.module.css"),
    "tailwind": App(
        "create-next-app@16.4.3",
        {"dist/templates/app-tw/js": "."},
        NEXT | {"tailwindcss": "4.3.5", "@tailwindcss/postcss": "4.3.5"},
        _NEXT,
        "app/page.js",
    ),
    "shadcn": App(
        "satnaing/shadcn-admin",
        {".": "."},
        {},
        _VITE,
        "src/components/ui/{button,card,input,label}.tsx src/features/auth/{auth-layout,sign-in/index}.tsx",
        commit="a6352e7df0de652e4349f6bf53ca246de6ff013f",
        route="/sign-in",
    ),
    "mui": App(
        "minimal-ui-kit/material-kit-react",
        {".": "."},
        {},
        _VITE,
        "src/sections/auth/sign-in-view.tsx src/layouts/auth/content.tsx",
        commit="69e780a40c455d664b2e13c525faf1d492a072a7",
        route="/sign-in",
        files={
            "vite.config.ts": _REACT_CONFIG.format("react-swc", "resolve: { alias: { src: `${process.cwd()}/src` } }")
        },
    ),
    "styled": App(
        "bradtraversy/huddle_styled_components",
        {"src": "src", "public/images": "public/images"},
        {"vite": "6.4.1", "@vitejs/plugin-react": "4.7.0", "react-icons": "4.12.0", "styled-components": "5.3.11"}
        | {"react": "17.0.2", "react-dom": "17.0.2", "react-is": "17.0.2"},
        _VITE,
        "src/components/styles/*.js",
        commit="6033c3b282d305910a8b1424f80e2f31f629d653",
        files={
            "index.html": '<!doctype html><meta name="viewport" content="width=device-width"><div id="root"></div>'
            '<script type="module" src="/src/index.js"></script>',
            "src/reportWebVitals.js": "export default () => {};",
            "vite.config.js": _REACT_CONFIG.format("react", _JSX_IN_JS),
        },
    ),
    "django": App(
        "django",
        {"contrib/admin/static": "static"},
        {},
        f"{sys.executable} manage.py runserver 127.0.0.1:{{port}}",
        "static/admin/css/login.css",
        route="/login/",
        files={"manage.py": _DJANGO},
    ),
}
_VUE_CONFIG = 'import vue from "@vitejs/plugin-vue";\nexport default { plugins: [vue()] };\n'
_OFFLINE = {
    "app/layout.js": [(r'import .*next/font/google";\n', ""), (r"Geist(_Mono)?\(\{[^}]*\}\)", '{ variable: "" }')],
    "index.html": [
        (r'<script src=[^>]*></script>|<link\s[^>]*href="https:[^>]*>', ""),
        ("css/styles.css", "/scss/styles.scss"),
    ],
}


def _unpacked(app: App, packed: Path, clones: Path | None) -> Path:
    if app.package == "django":
        return Path(import_module("django").__file__).parent
    packed.mkdir(parents=True, exist_ok=True)
    if app.commit:
        clone = clones and next(clones.glob(f"{app.package.replace('/', '+')}/**/HEAD")).parent
        subprocess.run(["git", "clone", "-q", clone or f"https://github.com/{app.package}", packed], check=True)
        subprocess.run(["git", "checkout", "-q", app.commit], cwd=packed, check=True)
        shutil.rmtree(packed / ".git")
    else:
        archive = subprocess.check_output(["npm", "pack", "-s", app.package], cwd=packed, text=True).split()[-1]
        subprocess.run(["tar", "xzf", archive, "--strip-components=1"], cwd=packed, check=True)
    return packed


def fetch(app: App, folder: Path, clones: Path | None) -> None:
    """The app as published, less what it would load from other hosts."""
    packed = _unpacked(app, folder.with_name("package"), clones)
    for source, place in app.folders.items():
        shutil.copytree(packed / source, folder / place, dirs_exist_ok=True)
    for name, changes in _OFFLINE.items():
        for pattern, text in changes if (folder / name).exists() else ():
            (folder / name).write_text(re.sub(pattern, text, (folder / name).read_text()))
    for name, text in (app.files | ({"vite.config.js": _VUE_CONFIG} if "vue" in app.dependencies else {})).items():
        (folder / name).write_text(text)
    (folder / ".gitignore").write_text("node_modules\n.next\n__pycache__\n")
    if app.dependencies:
        (folder / "package.json").write_text(json.dumps({"type": "module", "dependencies": app.dependencies}))
    if (folder / "package.json").exists():
        flags = ["--no-audit", "--no-fund", "--no-package-lock", "--legacy-peer-deps"]
        subprocess.run(["npm", "install", "-s", *flags], cwd=folder, check=True)


_SIZED = r"[$\w-]*(?:font-size|padding|margin|gap|radius|line-height|letter-spacing|width|height)[\w-]*"
_CLASS = r"""(?<=[ "':])(?:{})(?=[ "'])"""
_STATE = re.compile(r"(?<!\bsm|\bmd|\blg|\bxl):\Z")
"""Ends a variant that is no breakpoint, such as `hover:`. A page at rest does not show it."""
_KINDS = {
    rf"(?m)^\s*{_SIZED}:[^;{{\n]*?(?<![\w#.])(\d*\.?\d+)(?=px|r?em)": None,
    r"(?m)^\s*[$\w-]+:[^;\n]*(#[0-9a-fA-F]{3,8})\b": None,
    r"\b(?:[mp][trblxy]?|gap|borderRadius): ([\d.]+)\b": ["0.5", "2", "4", "6"],
    r"font-weight: ([4-7]00)": ["400", "700"],
    r"text-align: (left|center)": ["left", "center"],
    r"flex-direction: (row|column)": ["row", "column"],
    _CLASS.format(r"(?:p[xy]?|gap|h|leading)-([\d.]+)"): ["2", "3", "7", "9", "14"],
    _CLASS.format(r"text-(base|lg|\dxl)"): ["sm", "xl", "2xl", "4xl"],
    _CLASS.format(r"(?:text|bg)-(zinc-\d+|black|white)"): ["rose-700", "sky-200", "amber-500"],
    _CLASS.format(r"font-(medium|semibold)"): ["light", "extrabold"],
    _CLASS.format(r"rounded-(full|xl|md)"): ["sm", "lg"],
    _CLASS.format(r"max-w-(xs|md|\dxl)"): ["sm", "lg", "5xl"],
}


def drift(app: App, folder: Path, dice: random.Random) -> list[tuple[str, str]]:
    """Change values at random, and give each one's `file:line` and change. Some may not show on the page."""
    files = (file for word in app.sources.split() for glob in bracex.expand(word) for file in folder.glob(glob))
    texts = {file: file.read_text() for file in sorted(files)}
    places = [
        (file, match, choices)
        for file, text in texts.items()
        for pattern, choices in _KINDS.items()
        for match in re.finditer(pattern, text)
        if not _STATE.search(text[: match.start()][-8:]) and match[1] != "0"
    ]
    faults = []
    for file, match, choices in sorted(dice.sample(places, FAULTS), key=lambda place: -place[1].start(1)):
        if choices:
            new = dice.choice([choice for choice in choices if choice != match[1]])
        elif match[1].startswith("#"):
            new = f"#{dice.randrange(1 << 24):06x}"
        else:
            new = f"{float(match[1]) * dice.choice([0.5, 0.75, 1.25, 1.5]):g}"
        texts[file] = texts[file][: match.start(1)] + new + texts[file][match.end(1) :]
        file.write_text(texts[file])
        line = texts[file].count("\n", 0, match.start(1)) + 1
        faults.append((f"{file.relative_to(folder).as_posix()}:{line}", f"{match[0].strip()} -> {new}"))
    return faults
