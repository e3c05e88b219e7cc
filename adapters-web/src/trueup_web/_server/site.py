"""Where an app is, and where its routes lead."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def is_loopback(url: str) -> bool:
    """Whether a URL is on this machine, judged by its name alone, as an answer from DNS could be forged."""
    host = (urlsplit(url).hostname or "").removesuffix(".")
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


class Site:
    """An app that is already running. `Server` is one that the run starts."""

    def __init__(self, url: str) -> None:
        self._configured = urlsplit(url)
        self.origin = f"{self._configured.scheme}://{self._configured.netloc.rpartition('@')[2]}" if url else ""

    @property
    def url(self) -> str:
        return self.origin + self._configured.path.rstrip("/")

    def address(self, route: str) -> str:
        """A route's URL. Whatever host the route names, the URL is this site's."""
        base = self._configured._replace(scheme="", netloc="")
        if re.match(r"https?://", route):
            return f"{self.origin}/{urlsplit(route)._replace(scheme='', netloc='').geturl().lstrip('/')}"
        if route in ("", "/"):
            return self.origin + (base.geturl() or "/")
        if route[0] in "?#":
            return self.origin + (base.path or "/") + route
        folder = re.sub(r"/[^/]*\.html?$", "", base.path).rstrip("/")
        path = f"/{route.lstrip('/')}"
        return self.origin + (path if path.startswith(f"{folder}/") else folder + path)

    def owns(self, url: str) -> bool:
        """Whether a URL is the site's. A site may redirect to HTTPS, or to its name with or without www."""
        there, here = urlsplit(url), self._configured
        hosts = {(result.hostname or "").removeprefix("www.") for result in (there, here)}
        return (len(hosts) == 1 or hosts.issubset(LOOPBACK)) and there.port == here.port

    async def ready(self) -> None:
        """Returns at once, as the app is already running."""
