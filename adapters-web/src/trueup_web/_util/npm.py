"""Gets files, with their licences, out of npm packages.

The build runs this file to put them into the wheel, so at its top it may import only the standard library.
"""

import base64
import hashlib
import io
import json
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

_SECONDS = 90


def npm_files(manifest: Path) -> Path:
    """The folder with the files that a manifest lists, each as `PACKAGE/NAME`. Raises OSError.

    The manifest maps `name@version` to the `sha512` of its archive and its `files`. What the build did not put
    beside it is fetched into the user's cache.
    """
    from trueup.internal import cache_folder

    built = _folder(manifest, manifest.parent)
    return built if built.is_dir() else fetched(manifest, cache_folder())


def fetched(manifest: Path, parent: Path) -> Path:
    if (folder := _folder(manifest, parent)).is_dir():
        return folder
    packages = json.loads(manifest.read_text())
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="npm-", dir=parent) as scratch:
        archives = {_digest(archive): archive for archive in _through_npm(list(packages))}
        for package, wanted in packages.items():
            archive = archives.get(wanted["sha512"]) or (b"" if len(archives) == len(packages) else _directly(package))
            if _digest(archive) != wanted["sha512"]:
                raise OSError(f"what arrived is not {package}")
            _unpack(archive, wanted["files"], Path(scratch, "files", package.rpartition("@")[0].rpartition("/")[2]))
        with suppress(OSError):  # another process was first
            Path(scratch, "files").rename(folder)
    return folder


def _folder(manifest: Path, parent: Path) -> Path:
    return parent / f"npm-{hashlib.sha256(manifest.read_bytes()).hexdigest()[:12]}"


def _digest(archive: bytes) -> str:
    return base64.b64encode(hashlib.sha512(archive).digest()).decode()


def _unpack(archive: bytes, names: list[str], folder: Path) -> None:
    import tarfile

    folder.mkdir(parents=True)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for name in names:
            stream = tar.extractfile(f"package/{name}")
            assert stream
            (folder / Path(name).name).write_bytes(stream.read())


def _through_npm(packages: list[str]) -> list[bytes]:
    """npm knows the user's registry, proxy and login."""
    if not (npm := shutil.which("npm")):
        return []
    with tempfile.TemporaryDirectory() as scratch, suppress(subprocess.TimeoutExpired):
        command = [npm, "pack", "--prefer-offline", "--fetch-retries=0", *packages]
        subprocess.run(command, cwd=scratch, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS)
        return [file.read_bytes() for file in Path(scratch).glob("*.tgz")]
    return []


def _directly(package: str) -> bytes:
    import http.client
    import urllib.request

    registry = (os.environ.get("NPM_CONFIG_REGISTRY") or "https://registry.npmjs.org").rstrip("/")
    name, _, version = package.rpartition("@")
    address = f"{registry}/{name}/-/{name.rpartition('/')[2]}-{version}.tgz"
    try:
        with urllib.request.urlopen(address, timeout=_SECONDS) as answer:
            return bytes(answer.read())
    except http.client.HTTPException as error:
        raise OSError(str(error)) from None
