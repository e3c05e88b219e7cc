"""What a project's config holds. docs/config.md describes each key."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal, TypeVar
from urllib.parse import urlsplit

from attrs import Attribute, asdict, field, frozen

from trueup._config.globs import check_glob, matches_any

VERSION = 1
_LONGEST_SIDE = 10_000
_Section = TypeVar("_Section")


class BadValueError(ValueError):
    """A value that is out of range. `key` lets the reader find its line."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def _positive(_: object, attribute: "Attribute[Any]", value: float) -> None:
    if not value > 0:
        raise BadValueError(attribute.name, f"'{attribute.name}' must be above 0, not {value:g}.")


def _pixels(_: object, attribute: "Attribute[Any]", value: int | tuple[int, ...] | None) -> None:
    for side in value if isinstance(value, tuple) else [value]:
        if side is not None and not 0 < side <= _LONGEST_SIDE:
            raise BadValueError(attribute.name, f"'{attribute.name}' takes 1 to {_LONGEST_SIDE} pixels, not {side}.")


def _text_scale(_: object, attribute: "Attribute[Any]", value: float | None) -> None:
    if value is not None and not 0.5 <= value <= 4:
        raise BadValueError(attribute.name, f"'{attribute.name}' is a factor from 0.5 to 4, not {value:g}.")


def _globs(_: object, attribute: "Attribute[Any]", value: tuple[str, ...]) -> None:
    try:
        for glob in value:
            check_glob(glob)
    except ValueError as error:
        raise BadValueError(attribute.name, str(error)) from None


def _address(value: str) -> str:
    return value if not value or "://" in value else f"http://{value}"


def _clock(value: str) -> str:
    if (word := value.strip().lower()) in ("today", "live"):
        return word
    try:
        return datetime.fromisoformat(word.upper()).isoformat()
    except ValueError:
        raise BadValueError(
            "clock", f"'{value}' is no time. Write today, live, or one like 2030-01-31 09:00."
        ) from None


def _lower(value: str) -> str:
    return value.lower()


def _above_zero(default: float) -> Any:
    return field(default=default, validator=_positive, metadata={"bounds": {"exclusiveMinimum": 0}})


def _in_pixels(default: tuple[int, ...] | None = None) -> Any:
    return field(default=default, validator=_pixels, metadata={"bounds": {"minimum": 1, "maximum": _LONGEST_SIDE}})


@frozen(kw_only=True)
class Serve:
    cmd: str = ""
    url: str = field(default="", converter=_address)
    ready_timeout: float = _above_zero(30)
    reload_cmd: str | None = None
    link: str = ""
    settle: float = _above_zero(1)

    def __attrs_post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            sound = parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0
        except ValueError:
            sound = False
        if self.url and not sound:
            raise BadValueError("url", f"'{self.url}' is not an address. Write one like http://localhost:5173.")
        if self.link and "://" not in self.link:
            raise BadValueError("link", f"'{self.link}' does not start a deep link. Write one like myapp://open.")


@frozen(kw_only=True)
class Device:
    name: str | None = None
    udid: str | None = None
    width: int | None = _in_pixels()
    height: int | None = _in_pixels()
    device_scale_factor: float = _above_zero(1)
    is_mobile: bool = False
    has_touch: bool = False
    user_agent: str | None = None

    def __attrs_post_init__(self) -> None:
        if not (self.name or self.udid or (self.width and self.height)):
            raise ValueError("A device needs 'name', 'udid', or both 'width' and 'height'.")


@frozen(kw_only=True)
class Step:
    action: Literal["click", "hover", "focus", "fill", "press", "wait_for", "set_attribute"]
    selector: str | None = None
    value: str = ""
    attr: str | None = None
    state: str = "visible"
    timeout_ms: int = _above_zero(5000)


@frozen(kw_only=True)
class Target:
    """One screen, on one device, in one state."""

    name: str = ""
    route: str = ""
    device: str | None = None
    viewport_width: int | None = _in_pixels()
    design_ref: str | None = None
    theme: str | None = None
    theme_attr: str = "data-theme"
    theme_selector: str = "html"
    rtl: bool = False
    color_scheme: Literal["light", "dark", "no-preference"] | None = None
    text_scale: float | None = field(default=None, validator=_text_scale)
    forced_colors: Literal["active", "none"] | None = None
    media: Literal["screen", "print"] | None = None
    reduce_motion: bool = True
    full_page: bool = False
    local_storage: Mapping[str, str] = field(factory=dict, hash=False)
    pre_steps: tuple[Step, ...] = ()
    element: str | None = None
    mask: tuple[str, ...] = ()
    logged_in: bool = True
    flow: str | None = None
    state: str | None = None


@frozen(kw_only=True)
class Matrix:
    """Stands for one target for each route, device and theme."""

    routes: tuple[str, ...] = ()
    devices: tuple[str, ...] = ()
    themes: tuple[str, ...] = ()
    each: Target = Target()


@frozen(kw_only=True)
class Login:
    storage_state: str | None = None
    route: str = ""
    steps: tuple[Step, ...] = ()


@frozen(kw_only=True)
class Config:
    version: int = field(default=VERSION, metadata={"bounds": {"maximum": VERSION}})
    model: str | None = None
    platform: str = field(default="web", converter=_lower)
    allow: tuple[str, ...] = field(default=(), validator=_globs)
    deny: tuple[str, ...] = field(default=(), validator=_globs)
    ambiguous: tuple[str, ...] = field(default=(), validator=_globs)
    unguarded: tuple[str, ...] = field(default=(), validator=_globs)
    serve: Serve = Serve()
    viewports: tuple[int, ...] = _in_pixels((1440, 768, 390))
    devices: Mapping[str, Device] = field(factory=dict, hash=False)
    targets: tuple[Target, ...] = ()
    tokens: tuple[str, ...] = ()
    matrix: Matrix = Matrix()
    login: Login = Login()
    browser: Literal["chromium", "firefox", "webkit"] = "chromium"
    clock: str = field(default="today", converter=_clock)

    def section(self, kind: type[_Section]) -> _Section:
        """The value of a key that a plugin added through `trueup_config`, or its defaults if the file lacks it."""
        return kind()

    def with_section(self, value: object) -> "Config":
        """A copy in which `section(type(value))` gives `value`."""
        keys = asdict(self, recurse=False)
        keys["sections"] = {**keys.get("sections", {}), type(value): value}
        return ConfigWithSections(**keys)

    def is_unguarded(self, path: str) -> bool:
        """Whether the user has waived, for this file, the gates that read inside files."""
        return matches_any(self.unguarded, path)


@frozen(kw_only=True)
class ConfigWithSections(Config):
    """That of a file which has keys that plugins added."""

    sections: Mapping[type, Any] = field(hash=False)

    def section(self, kind: type[_Section]) -> _Section:
        return self.sections[kind] if kind in self.sections else kind()
