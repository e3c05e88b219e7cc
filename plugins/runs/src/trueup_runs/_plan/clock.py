"""What pages take for the time, from the config's `clock` and `timezone`."""

from datetime import UTC, date, datetime, time, tzinfo
from typing import Self
from zoneinfo import ZoneInfo, available_timezones

from trueup import Config

_USUAL_ZONE = "UTC"
LOCAL_ZONE = "local"


class TimeZone(str):
    """The config's key `timezone`, in its standard spelling. It is empty if the key is not set."""

    def __new__(cls, given: str | None = None) -> Self:
        if given is None or given in (_USUAL_ZONE, LOCAL_ZONE):
            return super().__new__(cls, given or "")
        known = (*available_timezones() - {"localtime", "Factory"}, _USUAL_ZONE, LOCAL_ZONE)
        if (name := {name.lower(): name for name in known}.get(given.strip().lower())) is None:
            advice = "Write UTC, local, or one like Europe/Vienna. If it is one, install tzdata."
            raise ValueError(f"'{given}' is no time zone that this machine knows. {advice}")
        return super().__new__(cls, name)


def zone_name(config: Config) -> str | None:
    """The name of the pages' time zone, or `None` for this machine's own."""
    zone = str(config.section(TimeZone))
    return None if zone == LOCAL_ZONE else zone or _USUAL_ZONE


def today_of(config: Config) -> date:
    return datetime.now(_zone(config)).date()


def start_of(config: Config) -> datetime:
    """When the pages' fixed clock starts. `today` means its first moment, so that no token has run out early."""
    is_today = config.clock == "today"
    start = datetime.combine(today_of(config), time()) if is_today else datetime.fromisoformat(config.clock)
    return start if start.tzinfo else start.replace(tzinfo=_zone(config))


def _zone(config: Config) -> tzinfo | None:
    if (name := zone_name(config)) is None:
        return None
    return UTC if name == _USUAL_ZONE else ZoneInfo(name)  # a small container has no table of zones
