import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from trueup._plugins import Plugins


@pytest.fixture
def hooks():
    return Plugins().hooks


@pytest.fixture
def stranger():
    """A server that the run did not start. It answers everything with `body`, and lists the paths in `asked`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(server.status)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(server.body)))
            self.end_headers()
            self.wfile.write(server.body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status, server.body = [], 200, b"<h1>Theirs</h1>"
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()
