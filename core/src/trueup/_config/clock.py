"""What pages take for the time, from the config's `clock` and `timezone`."""

from datetime import UTC, date, datetime, time, tzinfo
from zoneinfo import ZoneInfo

from trueup._config.model import LOCAL_ZONE, USUAL_ZONE, Config


def zone_name(config: Config) -> str | None:
    """The name of the pages' time zone, or `None` for this machine's own."""
    return None if config.timezone == LOCAL_ZONE else config.timezone or USUAL_ZONE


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
    return UTC if name == USUAL_ZONE else ZoneInfo(name)  # a small container has no table of zones
