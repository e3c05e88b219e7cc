"""What links lead to outside the repository. That is copied too, since a write through a link would reach it."""

import json
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from trueup._util.errors import TrueupError
from trueup._util.relocation import Relocation, pool_folder
from trueup._workspace.copying import size_on_disk
from trueup._workspace.tree import Listing, is_lock, scan_tree

TOP = Path("/")
MAX_LINKED_BYTES = 4 << 30
"""More than a `node_modules` or a folder of assets holds: a library of media, or a disk."""
_PACKAGES = "node_modules"


class Linked:
    """The files that links lead to. `folder` has each under its absolute path, so relative paths still work."""

    def __init__(self, relocation: Relocation, folder: Path) -> None:
        self.folder = folder
        self.wanted: Listing = {}
        """The files to copy, by path from the top of the file system."""
        self.left_out: list[Path] = []
        """The links whose ends are too large to copy, and which so lead nowhere in the copy."""
        self._relocation = relocation
        self._links: dict[Path, Path] = {}
        """The links, by the paths that they lead to."""

    def survey(self, base: Path, listing: Listing) -> None:
        links = [base / path for path, status in listing.items() if stat.S_ISLNK(status.st_mode)]
        self._take({link: _end_of(link) for link in links})

    def _take(self, ends: Mapping[Path, Path]) -> None:
        for link, end in sorted(ends.items(), key=lambda pair: pair[1]):
            is_known = not self._links.keys().isdisjoint([end, *end.parents])
            if is_known or end.is_relative_to(self._relocation.source) or _is_installed(link, end):
                continue
            if (inside := self._contents(end)) is None:
                self.left_out.append(link)
                continue
            self._links[end] = link
            for entry in (*reversed(end.parents[:-1]), *_manifests_above(end), end):
                with suppress(OSError):
                    self.wanted[_key(entry)] = entry.stat()
            self.wanted |= {f"{_key(end)}/{path}": status for path, status in inside.items() if not is_lock(path)}
            self.survey(end, inside)
            # A dependency that stayed behind would load a second React, say, from where it is.
            self._take({package: package.resolve() for package in _dependencies_of(end)})

    def _contents(self, end: Path) -> Listing | None:
        if self._relocation.source.is_relative_to(end) or Path.home().is_relative_to(end):
            return None
        with suppress(TrueupError, OSError):
            inside = scan_tree(end, beside=pool_folder()) if end.is_dir() else {}
            statuses = [end.stat(), *inside.values()] if end.exists() else []
            return inside if sum(map(size_on_disk, statuses)) <= MAX_LINKED_BYTES else None
        return None

    def copy_link(self, original: Path, twin: Path) -> None:
        end, source = _end_of(original), self._relocation.source
        if end.is_relative_to(source):
            twin.symlink_to(os.path.relpath(self._relocation.copy / end.relative_to(source), twin.parent))
        elif _key(end) not in self.wanted and _is_installed(original, end):
            twin.symlink_to(end)
        else:
            twin.symlink_to(self.folder / _key(end))

    def lend_packages(self) -> None:
        """Link the packages above a linked one, as Node looks for dependencies above where a package really is."""
        for above in {folder for end in self._links for folder in end.parents}:
            is_among_packages = above.name == _PACKAGES or (above.parent.name == _PACKAGES and above.name[0] == "@")
            with suppress(OSError):
                for entry in above.iterdir() if is_among_packages else above.glob(_PACKAGES):
                    if not os.path.lexists(twin := self.folder / _key(entry)):
                        twin.symlink_to(self.folder / key if (key := _key(entry.resolve())) in self.wanted else entry)

    def as_reached(self, path: str) -> Path:
        """A path of `wanted`, through the link that leads to it."""
        file = TOP / path
        end = next((end for end in (file, *file.parents) if end in self._links), None)
        return self._links[end] / file.relative_to(end) if end else file


def _key(path: Path) -> str:
    return path.relative_to(TOP).as_posix()


def _end_of(link: Path) -> Path:
    """Where a link leads. One into `/dev` is not resolved, as `/dev/stdout` differs for each process."""
    written = link.readlink()
    return written if written.parent in (Path("/dev"), Path("/dev/fd")) else Path(os.path.realpath(link))


def _manifests_above(end: Path) -> Iterator[Path]:
    """The package.json and tsconfig files above a path, by which compilers read another repository's package."""
    for folder in end.parents:
        with suppress(OSError):
            yield from (file for name in ("package.json", "tsconfig*.json") for file in folder.glob(name))


def _dependencies_of(package: Path) -> Iterator[Path]:
    """The dependencies of a package in a `node_modules`, where Node would find them."""
    with suppress(OSError, ValueError, AttributeError, TypeError):
        manifest = json.loads((package / "package.json").read_bytes()) if _PACKAGES in package.parts else {}
        for name in {*manifest.get("dependencies", ()), *manifest.get("peerDependencies", ())}:
            places = (folder / _PACKAGES / name for folder in package.parents)
            yield from islice((place for place in places if place.is_dir()), 1)


def _is_installed(link: Path, end: Path) -> bool:
    """Whether to link to it and not copy it: a device, another user's read-only file, or a toolchain."""
    try:
        status = end.stat()
    except OSError:
        return False
    if end.parent == Path("/dev") or not (end.is_file() or end.is_dir()):
        return True
    is_program = link.parent.name in ("bin", ".bin") and end.is_file() and os.access(end, os.X_OK)
    is_toolchain = link.parent.name == ".fvm" or link.parent.parent.name == ".fvm"
    return is_program or is_toolchain or (status.st_uid != os.geteuid() and not os.access(end, os.W_OK))
