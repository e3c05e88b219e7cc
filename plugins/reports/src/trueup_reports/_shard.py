"""One machine's share of the work."""

import json
import re
from collections.abc import Container
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from cattrs import BaseValidationError
from cattrs.preconf.json import make_converter

from trueup import TrueupError
from trueup.internal import first_few

_Part = TypeVar("_Part")


class Shard(NamedTuple):
    number: int
    total: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        found = re.fullmatch(r"\s*(\d{1,4})\s*/\s*(\d{1,4})\s*", text)
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise TrueupError(f"'{text}' is no shard. Write the second of eight as 2/8.")
        return cls(int(found[1]), int(found[2]))


def require_shards(numbers: Container[int], total: int) -> None:
    if missing := [f"{number}/{total}" for number in range(1, total + 1) if number not in numbers]:
        raise TrueupError(
            f"The shards {first_few(missing)} are missing. Run them, and put their folders with the others."
        )


def read_shard(file: Path, kind: type[_Part], version: int) -> _Part:
    """Read a shard's file, whose paths name pictures beside it. `version` is the latest that can be read."""

    def beside(name: Any, _: type) -> Path:
        if (picture := file.with_name(name)).is_symlink() or not picture.is_file():
            raise ValueError(name)
        return picture

    converter = make_converter()
    converter.register_structure_hook(Path, beside)
    try:
        record = json.loads(file.read_bytes())
        if record["version"] > version:
            raise TrueupError(f"{file} was written by a later trueup. Upgrade to merge it.")
        return converter.structure(record, kind)
    except (ValueError, KeyError, TypeError, BaseValidationError):
        raise TrueupError(f"{file} is damaged, or lacks a picture. Run that shard again.") from None
