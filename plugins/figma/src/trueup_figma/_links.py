"""Links to a Figma file, and to a node in one."""

import re
from urllib.parse import parse_qs, quote, urlsplit

from attrs import frozen

from trueup import TrueupError

DOCUMENT = "0:0"
"""The id of a file's root, which a link with no node stands for."""

_LINK = re.compile(r"[\s<\"'@]*(?:https?://)?((?:www\.|embed\.)?figma\.com/[^\s>\"]*)", re.IGNORECASE)
_PATH = re.compile(r"/(?:design|file|proto)/([0-9A-Za-z]+)(?:/branch/([0-9A-Za-z]+))?(?:/.*)?")
_NODE = re.compile(r"I?\d+:\d+(;\d+:\d+)*")
_ADVICE = "In Figma, right-click a frame and choose Copy link to selection."


@frozen
class Link:
    key: str
    """The key of the file, or of its branch."""
    node: str

    def __str__(self) -> str:
        return f"https://www.figma.com/design/{self.key}/?node-id={quote(self.node.replace(':', '-'))}"


def link_in(reference: str) -> Link | None:
    """Parse a link. `None` if it does not lead to Figma."""
    if not (found := _LINK.match(reference)):
        return None
    address = urlsplit(f"https://{found[1].replace('&amp;', '&').replace(chr(92), '')}")  # shells escape ? and =
    if address.path.startswith("/api/mcp/"):
        raise TrueupError(f"'{reference}' expires soon. Download it into design/, and give the file.")
    query = parse_qs(address.query)  # in Dev Mode, `node-id` may be the whole page
    node = (query.get("focus-id") or query.get("node-id", [DOCUMENT]))[0].replace("-", ":").rstrip("'")
    if not (path := _PATH.fullmatch(address.path)) or not _NODE.fullmatch(node):
        raise TrueupError(f"'{reference}' is not a link to a design file, or to a frame in one. {_ADVICE}")
    return Link(path[2] or path[1], node)
