"""What has been fetched of one Figma file: in the project once it is pulled, and until then among the user's data."""

import json
import re
from pathlib import Path
from typing import Any

from trueup import TextFile, TrueupError
from trueup.internal import data_folder, write_atomically
from trueup_figma._frames import Frame, Node, node_in, screens_in

FOLDER = "design/figma"
_VERSION = 1


class Store:
    def __init__(self, home: Path, key: str) -> None:
        self.key, self.folder = key, home / key
        self._file = self.folder / "frames.json"
        kept = self._read()
        self.entries: dict[str, Node] = kept["nodes"]
        """The fetched nodes by the id that was asked for, the latest last. Each has its `file_version`."""
        self.variables: dict[str, str] = kept["variables"]

    @classmethod
    def of_project(cls, project: Path, key: str) -> "Store":
        return cls(project / FOLDER, key)

    @classmethod
    def of_user(cls, key: str) -> "Store":
        return cls(data_folder() / "figma", key)

    def _read(self) -> dict[str, Any]:
        if not self._file.exists():
            return {"nodes": {}, "variables": {}}
        try:
            kept = json.loads(TextFile.read(self._file).text)
            if kept["version"] > _VERSION:
                raise TrueupError(f"{self._file} is of format {kept['version']}, past {_VERSION}. Upgrade trueup.")
            return {"nodes": dict(kept["nodes"]), "variables": dict(kept["variables"])}
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            advice = "Restore it, or delete it and run `trueup design pull`."
            raise TrueupError(f"{self._file} is damaged ({error}). {advice}") from None

    def holder_of(self, node: str) -> str | None:
        """The latest entry that has that node, at any depth."""
        return next((name for name, other in reversed(self.entries.items()) if node_in(other["document"], node)), None)

    def frames(self, node: str) -> list[Frame]:
        entry = self.entries.get(self.holder_of(node) or "")
        found = entry and node_in(entry["document"], node)
        return [
            Frame(node=node, name=name, entry=entry or {}, key=self.key, variables=self.variables)
            for node, name in (screens_in(found) if found else ())
        ]

    def picture_of(self, frame: Frame) -> Path:
        """The path for a frame's picture. It is named after the version, so it is never that of an older frame."""
        return self.folder / (re.sub(r"\W", "-", f"{frame.id}-{frame.entry['file_version']}") + ".png")

    def put(self, entries: dict[str, Node], variables: dict[str, str]) -> None:
        self.entries = {name: entry for name, entry in self.entries.items() if name not in entries} | entries
        self.variables |= variables
        kept = {"version": _VERSION, "variables": self.variables, "nodes": self.entries}
        write_atomically(self._file, json.dumps(kept, separators=(",", ":")).encode() + b"\n")
        versions = tuple(re.sub(r"\W", "-", f"-{entry['file_version']}") for entry in self.entries.values())
        for picture in self.folder.glob("*.png"):
            if re.fullmatch(r"I?[\d-]+", picture.stem) and not picture.stem.endswith(versions):
                picture.unlink()

    def take(self, other: "Store", node: str) -> None:
        """Copy a node and its pictures from the other store."""
        if (name := other.holder_of(node)) is not None:
            for frame in other.frames(name):
                if other.picture_of(frame).is_file():
                    write_atomically(self.picture_of(frame), other.picture_of(frame).read_bytes())
            self.put({name: other.entries[name]}, other.variables)
