"""Hands one large file to the browser over a socket. Playwright's own channel takes a second for each megabyte."""

import secrets
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

_PATIENCE_SECONDS = 30


def serve_once(body: bytes, content_type: str) -> str:
    """Serve `body` once, at a loopback URL that cannot be guessed, and return that URL."""
    path = f"/{secrets.token_urlsafe()}"

    class Handler(BaseHTTPRequestHandler):
        timeout = _PATIENCE_SECONDS

        def do_GET(self) -> None:
            if self.path != path:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            with suppress(OSError):  # the page has closed
                self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    def answer() -> None:
        with server:
            server.handle_request()

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.timeout = _PATIENCE_SECONDS
    threading.Thread(target=answer, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}{path}"
