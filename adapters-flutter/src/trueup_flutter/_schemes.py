"""Finds which of a simulator's apps takes the links of a URL scheme."""

import plistlib
from contextlib import suppress
from pathlib import Path
from xml.parsers.expat import ExpatError


def app_for(scheme: str, data: Path) -> str | None:
    """The bundle id of the last installed app that takes the scheme. `data` is the simulator's folder."""
    claims = []
    for file in data.glob("Containers/Bundle/Application/*/*.app/Info.plist"):
        with suppress(OSError, ValueError, ExpatError, KeyError):  # being replaced, or damaged
            info = plistlib.loads(file.read_bytes())
            kinds = info.get("CFBundleURLTypes", ())
            if any(name.lower() == scheme for kind in kinds for name in kind.get("CFBundleURLSchemes", ())):
                claims.append((file.parent.parent.stat().st_mtime, str(info["CFBundleIdentifier"])))
    return max(claims)[1] if claims else None
