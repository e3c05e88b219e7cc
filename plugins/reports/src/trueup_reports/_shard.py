"""One machine's share of the work."""

import re
from typing import NamedTuple

from trueup import TrueupError


class Shard(NamedTuple):
    number: int
    total: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        found = re.fullmatch(r"\s*(\d{1,4})\s*/\s*(\d{1,4})\s*", text)
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise TrueupError(f"'{text}' is no shard. Write the second of eight as 2/8.")
        return cls(int(found[1]), int(found[2]))
