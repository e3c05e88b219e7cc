"""Who listens where. Ownership is read from the system, never learnt by sending a request."""

import errno
import http.client
import socket
import ssl
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress

import psutil
from anyio.to_thread import run_sync
from attrs import frozen

_V4, _V6 = "127.0.0.1", "::1"


@frozen
class Listener:
    """A port, the addresses that it is bound to, and the processes that hold it."""

    port: int
    bound: frozenset[str]
    pids: frozenset[int]

    @property
    def ips(self) -> list[str]:
        """The addresses that are sure to reach it."""
        loopback = {"0.0.0.0": _V4, "::": _V6 if "::" in self.bound and _refusal(_V6, 0) is None else _V4}
        return sorted({loopback.get(ip, ip) for ip in self.bound}, key=lambda ip: (ip not in (_V4, _V6), ip))

    def host(self, wanted: str) -> str:
        """The host to put in its URL. Cookies and CORS go by name, so `wanted` is kept if it can lead nowhere else."""
        ips = self.ips
        rivals = [ip for ip in (_V4, _V6) if ip not in ips and _refusal(ip, self.port) == errno.EADDRINUSE]
        # A socket on :: takes IPv4 as well, and so is its own rival.
        if wanted not in ips and ips[0] in (_V4, _V6) and (not rivals or "::" in self.bound):
            return wanted if wanted.endswith(".localhost") else "localhost"
        ip = wanted if wanted in ips else ips[0]
        return f"[{ip}]" if ":" in ip else ip


@frozen
class Answer:
    status: int
    headers: Mapping[str, str]
    body: bytes


def listeners(pids: Iterable[int]) -> dict[int, Listener]:
    """By port: what these processes listen on."""
    found: dict[int, list[tuple[str, int]]] = {}
    for pid in pids:
        with suppress(psutil.Error):
            for connection in psutil.Process(pid).net_connections("tcp"):
                if connection.status == psutil.CONN_LISTEN and connection.laddr:
                    found.setdefault(connection.laddr.port, []).append(
                        (connection.laddr.ip.removeprefix("::ffff:"), pid)
                    )
    return {
        port: Listener(port, frozenset(ip for ip, _ in pairs), frozenset(pid for _, pid in pairs))
        for port, pairs in sorted(found.items())
    }


def is_busy(port: int) -> bool:
    # macOS lets a wildcard and a specific address share a port, so each is tried.
    return any(_refusal(ip, port) == errno.EADDRINUSE for ip in (_V4, _V6, "0.0.0.0", "::"))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((_V4, 0))
        return int(probe.getsockname()[1])


def _refusal(ip: str, port: int) -> int | None:
    """Why the address cannot be bound, or `None` if it can."""
    try:
        with socket.socket(socket.AF_INET6 if ":" in ip else socket.AF_INET) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # connections that are closing do not count
            probe.bind((ip, port))
    except OSError as error:
        return error.errno
    return None


async def ask(
    listener: Listener, scheme: str, path: str, *, accept: str, seconds: float, most: int = 0, cookie: str | None = None
) -> Answer | None:
    """GET `path` and up to `most` bytes of it, following no redirect and no proxy. `None`: no HTTP answer."""

    def get() -> Answer | None:
        connection = _connection(scheme, listener.ips[0], listener.port, seconds)
        with suppress(OSError, http.client.HTTPException), closing(connection):
            connection.request("GET", path, headers={"Accept": accept} | ({"Cookie": cookie} if cookie else {}))
            with connection.getresponse() as response:
                headers = {name.lower(): value for name, value in response.getheaders()}
                return Answer(response.status, headers, response.read(most))
        return None

    return await run_sync(get, abandon_on_cancel=True)


def _connection(scheme: str, ip: str, port: int, seconds: float) -> http.client.HTTPConnection:
    if scheme == "http":
        return http.client.HTTPConnection(ip, port, timeout=seconds)
    # Dev servers sign their own certificates, and the socket is known to be theirs.
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    return http.client.HTTPSConnection(ip, port, timeout=seconds, context=trusting)
