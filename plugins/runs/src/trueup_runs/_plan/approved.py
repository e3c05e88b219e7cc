"""The captures that the user has approved as the design, in `design/approved`."""

import json
from pathlib import Path
from typing import Self

from attrs import evolve, frozen
from cattrs import BaseValidationError, structure

from trueup import Config, Run, Target, TextFile, TrueupError
from trueup_runs._plan.clock import LOCAL_ZONE, TimeZone, zone_name

APPROVED_FOLDER = "design/approved"
APPROVED_INDEX = f"{APPROVED_FOLDER}/approved.json"
_VERSION = 1


@frozen(kw_only=True)
class ApprovedDesign:
    target: str
    route: str
    file: str
    """The file's name in `APPROVED_FOLDER`."""

    def is_for(self, target: Target) -> bool:
        return self.route.strip("/") == target.route.strip("/") and self.screen == _screen(target.name, target.route)

    @property
    def screen(self) -> str:
        return _screen(self.target, self.route)


def _screen(name: str, route: str) -> str:
    """A target's name, less the route that is put before it when a call has several of that name."""
    return name.removeprefix(f"{route} ")


@frozen(kw_only=True)
class Approved:
    version: int = _VERSION
    clock: str
    """What the pages took for the time, as in the config."""
    timezone: str = LOCAL_ZONE
    """An index that names none was written in the zone of its machine."""
    designs: tuple[ApprovedDesign, ...]

    @classmethod
    def at(cls, config: Config, designs: tuple[ApprovedDesign, ...]) -> Self:
        """The designs, as approved at the config's clock and time zone."""
        return cls(clock=config.clock, timezone=zone_name(config) or LOCAL_ZONE, designs=designs)

    def timed(self, config: Config) -> Config:
        """The config with the clock and the time zone of the approval, where it sets none of its own."""
        config = evolve(config, clock=self.clock) if config.clock == "today" else config
        return config if config.section(TimeZone) else config.with_section(TimeZone(self.timezone))

    def design_of(self, target: Target) -> str | None:
        return next((f"{APPROVED_FOLDER}/{entry.file}" for entry in self.designs if entry.is_for(target)), None)


def approved_page(run: Run, target: Target) -> Path | None:
    """The target's design, if that is its own approved page, and not a picture of it."""
    pages = (file for file in run.designs.get(target.name, ()) if file.suffix == ".html")
    return next((file for file in pages if file.is_relative_to(run.project / APPROVED_FOLDER)), None)


def read_approved(project: Path) -> Approved | None:
    if not (file := project / APPROVED_INDEX).is_file():
        return None
    try:
        given = json.loads(TextFile.read(file).text)
        if int(given["version"]) > _VERSION:
            raise TrueupError(f"{APPROVED_INDEX} is of format {given['version']}, past {_VERSION}. Upgrade trueup.")
        approved = structure(given, Approved)
        approved.timed(Config())  # which checks its clock and time zone
        if any(Path(entry.file).name != entry.file for entry in approved.designs):
            raise ValueError("it names a file in another folder")
    except (ValueError, KeyError, TypeError, BaseValidationError) as error:
        raise TrueupError(
            f"{APPROVED_INDEX} is damaged ({error}). Restore it, or delete it and run `trueup approve`."
        ) from None
    return approved
