"""One project's records and pictures. Each is named by its hash, and never changes."""

import hashlib
import os
import re
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from trueup import TrueupError
from trueup.internal import data_folder, setting
from trueup_journeys._formats.files import MAX_JSON, MAX_PNG, is_folder, parse_json, png_size, read_plain
from trueup_journeys._formats.records import ID, as_snapshot, checked, encoded
from trueup_journeys._formats.validators import Json, ShapeError

_RECORD = re.compile(r"[a-f0-9]{64}\.json")


class CorruptError(TrueupError):
    def __init__(self, record: str, reason: str) -> None:
        super().__init__(reason)
        self.record = record


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def store_root() -> Path:
    """The store's folder. One that ui-journey-mcp left in its usual place is used where it is."""
    if chosen := setting("JOURNEY_STORE"):
        return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (Path.expanduser raises on an unknown ~name)
    inherited = Path.home() / ".ui-journey" / "store"
    return inherited if inherited.is_dir() else data_folder() / "journeys"


def projects_in(root: Path) -> list[str]:
    folders = root.glob("*/records") if is_folder(root) else ()
    return sorted(folder.parent.name for folder in folders if re.fullmatch(r"[a-z][a-z0-9-]{0,63}", folder.parent.name))


class Store:
    def __init__(self, root: Path, project: str) -> None:
        self.project: str = checked(ID, project, "project")
        self.folder = root / project
        self.records, self.images = self.folder / "records", self.folder / "images"
        for folder in (root, self.folder, self.records, self.images):
            is_folder(folder)

    def record_ids(self) -> set[str]:
        return {name[:64] for name in os.listdir(self.records) if _RECORD.fullmatch(name)}  # noqa: PTH208 (quicker)

    def record(self, name: str) -> Json:
        file = self.records / f"{name}.json"
        try:
            if digest_of(content := read_plain(file, MAX_JSON)) != name:
                raise TrueupError(f"{file} has changed since it was stored. Import it again, or delete it.")
            snapshot = as_snapshot(parse_json(content.decode(errors="replace"), file))
            if snapshot["project"] != self.project:
                raise TrueupError(f"{file} belongs to the project '{snapshot['project']}'. Move it there.")
        except TrueupError as error:
            raise CorruptError(name, str(error)) from None
        except ShapeError as error:
            raise CorruptError(name, f"{file} is not a record that this version reads: {error}.") from None
        return {"recordId": name, **snapshot}

    def image_file(self, digest: str) -> Path:
        return self.images / f"{digest}.png"

    def image(self, digest: str) -> bytes:
        file = self.image_file(digest)
        if digest_of(png := read_plain(file, MAX_PNG)) != digest:
            raise TrueupError(f"{file} has changed since it was stored. Import its record again.")
        png_size(png, file)
        return png

    def check(self, snapshot: Json, images: Mapping[str, bytes]) -> None:
        """Refuse a snapshot that could not be stored whole. A picture that is not given has to be in the store."""
        if len(encoded(snapshot)) > MAX_JSON:
            raise TrueupError(f"The record of '{snapshot['flow']['id']}' is over 4 MiB. List fewer dependencies.")
        wanted = snapshot["viewport"]["width"], snapshot["viewport"]["height"]
        for digest, state in pictures_of(snapshot).items():
            name = f"The picture of the state '{state}' of '{snapshot['flow']['id']}'"
            if digest not in images and not os.path.lexists(self.image_file(digest)):
                raise TrueupError(f"{name} is not in the store. Pass --images, with the folder that has {digest}.png.")
            png = images[digest] if digest in images else self.image(digest)
            if digest_of(png) != digest:
                raise TrueupError(f"{name} does not have the SHA-256 {digest}. Name each picture by its hash.")
            if (size := png_size(png, name)) != wanted:
                sizes = "{} by {} px, and its viewport is {} by {}".format(*size, *wanted)
                raise TrueupError(f"{name} is {sizes}. Capture the window alone, at a scale of 1.")

    def put(self, snapshot: Json, images: Mapping[str, bytes]) -> Json:
        """Store a record. Pictures go first, so that no record ever names one that is not there."""
        self.check(snapshot, images)
        for folder in (self.folder.parent, self.folder, self.images, self.records):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for digest in pictures_of(snapshot).keys() & images.keys():
            _keep(self.image_file(digest), images[digest])
        name = digest_of(content := encoded(snapshot))
        _keep(self.records / f"{name}.json", content)
        return {"recordId": name, **snapshot}


def pictures_of(snapshot: Json) -> dict[str, str]:
    """The digests of a snapshot's pictures, each with a state that it shows."""
    return {
        observation["image"]: observation["state"] for observation in snapshot["observations"] if "image" in observation
    }


def _keep(file: Path, content: bytes) -> None:
    """Write a file atomically. Whoever else writes that name writes the same bytes."""
    if os.path.lexists(file):
        if read_plain(file, MAX_JSON) == content:
            return
        with suppress(OSError):
            os.link(file, file.with_suffix(".corrupt"))
    draft = file.with_suffix(f".{uuid.uuid4().hex}.tmp")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
