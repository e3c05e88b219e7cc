"""Settings from environment variables."""

import os
from pathlib import Path

import platformdirs

_SHARED_WITH_AGY_UI = {"CHROME_CHANNEL", "CHROME_EXECUTABLE", "NO_BROWSER_AUTOINSTALL", "DRY_RUN"}


def setting(name: str) -> str | None:
    """The value of `TRUEUP_<name>`, or else of its `AGY_UI_` twin where there is one."""
    prefixes = ["TRUEUP_", "AGY_UI_"] if name in _SHARED_WITH_AGY_UI else ["TRUEUP_"]
    return next((value for prefix in prefixes if (value := os.environ.get(prefix + name, "").strip())), None)


def switch(name: str) -> bool:
    """Whether a setting is on: set, and not to a word for no."""
    return (setting(name) or "0").lower() not in {"0", "false", "no", "off"}


def cache_folder() -> Path:
    """The folder for what can be made again."""
    return Path(setting("CACHE_DIR") or platformdirs.user_cache_dir("trueup")).expanduser().resolve()


def data_folder() -> Path:
    """The folder for what the user makes."""
    return Path(setting("DATA_DIR") or platformdirs.user_data_dir("trueup")).expanduser().absolute()
