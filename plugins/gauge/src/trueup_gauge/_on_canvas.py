"""Keeps the open cards on the canvas, while its hub is up. It starts no hub."""

from pathlib import Path

from anyio.to_thread import run_sync

from trueup import Call, TrueupError
from trueup_gauge._data import cards
from trueup_gauge._data.store import Json, stored


def is_up() -> bool:
    try:
        from trueup_canvas.internal import is_running
    except ImportError:
        return False
    return is_running()


async def show_cards(call: Call) -> list[str]:
    """Put changed cards on the canvas, and return warnings. One that fails is tried again the next time."""
    failed: dict[str, str] = {}
    while is_up() and (due := [card for card in await stored(cards.unshown) if card["id"] not in failed]):
        for card in due:
            try:
                if is_up():
                    await _tell(call, card)
                    await stored(cards.mark_shown, card)
            except TrueupError as error:
                failed[card["id"]] = f"A card is filed, but not shown on the canvas. {error}"
    return [*dict.fromkeys(failed.values())]


async def _tell(call: Call, card: Json) -> None:
    from trueup_canvas.internal import canvas_of, withdraw

    if card["state"] == "open":
        canvas = canvas_of(Path(card["project"]))
        widget = {"id": card["id"], "kind": "markdown", "title": f"{card['name']} · {card['target']}", "w": 2, "h": 1}
        await call.use("place_widget", widget | {"data": {"markdown": cards.gap_of(card)}, "canvas": canvas})
    else:
        await run_sync(withdraw, card["id"])
