"""The settings of a device that a run changes. Their old values are on disk first, so that a crash loses none."""

import hashlib
import json
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from trueup import TrueupError, closing
from trueup.internal import cache_folder, locked, write_atomically
from trueup_devices._protocols import Phone

_VERSION = 1


class Settings:
    def __init__(self, phone: Phone, manifest: Path) -> None:
        self._phone = phone
        self._file = manifest
        self._now: dict[str, str | None] = {}
        self.found: dict[str, str] = {}
        """The settings that were changed, with the values that they had before."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            if (stored := json.loads(manifest.read_bytes()))["version"] == _VERSION:
                self.found = dict(stored["found"])

    async def change(self, wanted: Mapping[str, str]) -> None:
        """Apply the wanted settings. Any others go back to how they were found."""
        for name, value in (self.found | dict(wanted)).items():
            if name not in self._now:
                self._now[name] = await self._phone.read(name)
            if (now := self._now[name]) is None or now == value:
                continue
            if name not in self.found:
                self.found[name] = now
                self._save()
            await self._phone.write(name, value)
            self._now[name] = value

    async def put_back(self) -> None:
        for name, value in reversed(list(self.found.items())):
            await self._phone.write(name, value)
            del self.found[name]
            self._save()
        self._now.clear()

    def _save(self) -> None:
        record = json.dumps({"version": _VERSION, "device": self._phone.name, "found": self.found})
        write_atomically(self._file, record.encode() if self.found else None)


@asynccontextmanager
async def reserved(phone: Phone, warn: Callable[[str], None]) -> AsyncIterator[Settings]:
    """Lock the device for this run alone, and put its settings back at the end."""
    folder = cache_folder() / "devices" / hashlib.sha256(phone.name.encode()).hexdigest()[:16]
    folder.parent.mkdir(parents=True, exist_ok=True)

    async def give_back() -> None:
        with suppress(TrueupError):
            await settings.put_back()

    with locked(folder) as held:
        if not held:
            raise TrueupError(f"Another run of trueup is using {phone.name}. Let it end, or name another device.")
        settings = Settings(phone, folder / "settings.json")
        if settings.found:
            await settings.put_back()
            warn(f"An earlier run left settings of {phone.name} changed. They have now been put back.")
        try:
            async with closing(give_back):
                yield settings
        finally:
            if settings.found:
                warn(f"The settings of {phone.name} could not be put back. The next run on it will do that.")
