"""Caches what the critics of one capture have in common, so that it is made once."""

from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from playwright.async_api import Frame, Page

_T = TypeVar("_T")
_open: dict[Frame, dict[Hashable, Any]] = {}


@contextmanager
def sharing(page: Page) -> Iterator[dict[Hashable, Any]]:
    made = _open[page.main_frame] = {}

    def forget(frame: Frame) -> None:
        if frame == page.main_frame:
            made.clear()

    page.on("framenavigated", forget)
    try:
        yield made
    finally:
        page.remove_listener("framenavigated", forget)
        del _open[page.main_frame]


async def shared(page: Page | Frame, key: Hashable, make: Callable[[], Awaitable[_T]]) -> _T:
    """The cached value for `key`, made on first use. Outside a capture's main frame, nothing is cached."""
    made: dict[Hashable, _T] = _open.get(page.main_frame if isinstance(page, Page) else page, {})
    if key not in made:
        made[key] = await make()
    return made[key]
