"""What an agent saves from Figma's own MCP server: a frame's metadata, with its screenshot."""

import json
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from html import unescape
from pathlib import Path

from trueup import Design, TextFile, TrueupError
from trueup.internal import first_few
from trueup_runs.internal import png_size

ENDINGS = (".xml", ".txt", ".md", ".json", ".jsx", ".tsx")
CALLS = (
    "Save get_metadata's answer for the frame as design/NAME.xml. Call get_screenshot with maxDimension at the frame's "
    "longer edge, and save the PNG as design/NAME.png. Give the .xml as the design."
)
_TAG = re.compile(r"""<(/?)([a-z-]+)((?:\s+[\w-]+="[^"]*")*)\s*(/?)>""")
_ROOT = re.compile(r"""<[a-z-]+\s+id="I?\d+:\d+[\d:;]*"\s+name=""")
_HOLDERS = ("canvas", "section")


def design_in(file: Path, pictures: Sequence[Path]) -> Design | None:
    """The design in a file saved from that server, or `None`. If `pictures` has just one, that is its screenshot."""
    text = _unwrapped(TextFile.read(file).text)
    if not (root := _ROOT.search(text)):
        if re.search(r'data-node-id="I?\d+:\d+', text):
            raise TrueupError(f"{file.name} is code from get_design_context, which is no design. {CALLS}")
        return None
    kind, frame = next(iter(_outermost(text[root.start() :], ())), ("", {}))
    if kind in _HOLDERS:
        frames = [f"{own['id']} '{own['name']}'" for _, own in _outermost(text[root.start() :], _HOLDERS)]
        raise TrueupError(f"{file.name} is of a whole {kind}. Call get_metadata for one frame: {first_few(frames)}.")
    width, height = float(frame["width"]), float(frame["height"])
    beside = file.with_suffix(".png")
    picture = beside if beside.is_file() or len(pictures) != 1 else pictures[0]
    call = f'Call get_screenshot with nodeId "{frame["id"]}" and maxDimension {math.ceil(max(width, height))}'
    if not (size := picture.is_file() and png_size(picture)):
        raise TrueupError(f"{file.name} has no colours or type. {call}, and save the PNG as {picture}.")
    if size[0] < width - 1:
        raise TrueupError(
            f"{picture.name} is {size[0]} px wide, and its frame {width:.0f}. {call}, and save that in its place."
        )
    return Design(file=picture.resolve(), name=frame["name"], width=round(width))


def _unwrapped(text: str) -> str:
    """The text of an answer. A host saves a long one as it came, as a JSON list of blocks of text."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        answer = json.loads(text)
        return "\n".join(block.get("text", "") for block in (answer if isinstance(answer, list) else answer["content"]))
    return text


def _outermost(text: str, skipped: Sequence[str]) -> list[tuple[str, dict[str, str]]]:
    """The layers that are inside no other but `skipped` ones. It is not quite XML: the server adds its advice."""
    depth, layers = 0, []
    for closes, kind, attributes, is_empty in _TAG.findall(text):
        if kind not in skipped:
            if not (depth or closes):
                layers.append(
                    (kind, {key: unescape(value) for key, value in re.findall(r'(\S+)="([^"]*)"', attributes)})
                )
            depth += -1 if closes else not is_empty
    return layers
