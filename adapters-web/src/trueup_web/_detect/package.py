"""What a folder's package.json and lock files say, and which packages lie below it."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from attrs import field, frozen

from trueup import TextFile, TrueupError
from trueup.internal import repository_of, source_files

_LOCKS = {
    "pnpm-lock.yaml": "pnpm",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "yarn.lock": "yarn",
    "package-lock.json": "npm",
    "pnpm-workspace.yaml": "pnpm",
}
_STRING_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`)|//[^\n]*|/\*.*?\*/""", re.DOTALL)


@frozen(kw_only=True)
class Package:
    folder: Path
    scripts: Mapping[str, str] = field(factory=dict)
    dependencies: frozenset[str] = frozenset()
    manager: str = ""
    """The package manager that package.json names."""
    is_workspace: bool = False

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        if not (file := folder / "package.json").is_file():
            return None
        try:
            manifest = json.loads(TextFile.read(file).text)
        except json.JSONDecodeError as error:
            raise TrueupError(f"{file}:{error.lineno}: {error.msg}. Fix it, or set 'serve.cmd'.") from None
        return cls(
            folder=folder,
            scripts={name: line for name, line in _section(manifest, "scripts").items() if isinstance(line, str)},
            dependencies=frozenset(_section(manifest, "dependencies") | _section(manifest, "devDependencies")),
            manager=str(_value(manifest, "packageManager")).partition("@")[0],
            is_workspace=bool(_value(manifest, "workspaces")) or (folder / "pnpm-workspace.yaml").is_file(),
        )

    def package_manager(self) -> str:
        """The package manager of the nearest folder that shows one, up to the top of the repository."""
        for folder in (self.folder, *self.folder.parents):
            if folder == Path.home() != self.folder:
                break
            if (package := Package.read(folder)) and package.manager in _LOCKS.values():
                return package.manager
            if manager := next((name for lock, name in _LOCKS.items() if (folder / lock).is_file()), None):
                return manager
            if (folder / ".git").exists():
                break
        return "npm"

    def settings(self, *patterns: str) -> str:
        """The code of the tool configs beside it, such as `vite.config.*`."""
        return "\n".join(code_of(file) for pattern in patterns for file in sorted(self.folder.glob(pattern)))


def own_packages(app: Path) -> list[Path]:
    """The packages of its workspace that an app depends on, also through others. A package manager links to them."""
    found, top = [app := app.resolve()], repository_of(app)
    for folder in found:  # which grows
        for name in sorted(package.dependencies) if (package := Package.read(folder)) else ():
            links = (home / "node_modules" / name for home in (folder, *folder.parents))
            real = next((link.resolve() for link in links if link.is_dir()), app)
            is_own = real.is_relative_to(top) and "node_modules" not in real.relative_to(top).parts
            if is_own and real not in found and real not in app.parents:
                found.append(real)
    return [folder for folder in found if not folder.is_relative_to(app)]


def _value(manifest: object, key: str) -> Any:
    return manifest.get(key) if isinstance(manifest, dict) else None


def _section(manifest: object, key: str) -> dict[str, Any]:
    return section if isinstance(section := _value(manifest, key), dict) else {}


def code_of(file: Path) -> str:
    """A script's text without its comments. Empty if it cannot be read."""
    try:
        return _STRING_OR_COMMENT.sub(lambda found: found[1] or "", re.sub(r"\r\n?", "\n", TextFile.read(file).text))
    except OSError:
        return ""


def sources(top: Path, depth: int = 8) -> Iterator[Path]:
    """The files under a folder that people wrote, relative to it."""

    def is_too_deep(folder: Path) -> bool:
        return len(folder.relative_to(top).parts) > depth

    return (file.relative_to(top) for file in source_files(top, also=is_too_deep) if not file.name.startswith("."))
