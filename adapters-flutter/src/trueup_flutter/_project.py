"""Recognises a Flutter app that is built for phones alone."""

import re
from pathlib import Path

from trueup import Config, Serve, Stack, TextFile


def is_flutter(folder: Path) -> bool:
    spec = folder / "pubspec.yaml"
    return spec.is_file() and bool(re.search(r"""\bsdk["']?\s*:\s*["']?flutter\b""", TextFile.read(spec).text))


def recognise(project: Path, *, has_simulator: bool) -> Stack | None:
    """The stack of a Flutter app for phones. One with a `web` folder is left to the web adapter."""
    has_ios, has_android, has_web = ((project / name).is_dir() for name in ("ios", "android", "web"))
    if has_web or not (has_ios or has_android) or not is_flutter(project):
        return None
    is_ios = has_ios and (has_simulator or not has_android)
    config = Config(
        platform="ios-sim" if is_ios else "android-emu",
        allow=("lib/**/*.dart",),
        deny=("**/{api,server,backend,services,repositories,data,models}/**", "**/*.{g,freezed}.dart"),
        ambiguous=("/pubspec.yaml",),
        serve=Serve(cmd="flutter run", ready_timeout=900),
        viewports=(),
    )
    name = f"a Flutter app for {'iOS' if is_ios else 'Android'}"
    return Stack(name=name, config=config, framework="flutter", routes=("/",))
