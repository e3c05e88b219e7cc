"""A dev server with the habits of real ones. It serves its folder, and prints its address as they do."""

import argparse
import os
import ssl
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

parser = argparse.ArgumentParser()
parser.add_argument("--port", type=int, default=int(os.environ.get("PORT", "0")))
parser.add_argument("--api", action="store_true", help="first start an API on a port of its own")
parser.add_argument("--compiling", type=int, default=0, help="answer this many requests with 503")
parser.add_argument("--certificate", help="serve HTTPS with this key and certificate")
options = parser.parse_args()


class Api(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(b"{}")


class Site(SimpleHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        time.sleep(float(query.get("delay", 0)))
        if options.compiling:
            options.compiling -= 1
            self.send_error(503)
        elif address.path == "/crash":
            print("Out of memory", flush=True)
            os._exit(7)
        elif address.path == "/redirect":
            self.send_response(302)
            self.send_header("Location", query["to"])
            self.end_headers()
        elif address.path == "/events":
            self.stream()
        else:
            super().do_GET()

    def end_headers(self):
        if "forever" in self.path:
            self.send_header("Cache-Control", "max-age=31536000, immutable")
        super().end_headers()

    def stream(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        with suppress(OSError):
            for _ in range(1000):
                self.wfile.write(b"data: tick\n\n")
                time.sleep(0.1)


if options.api:
    api = ThreadingHTTPServer(("127.0.0.1", 0), Api)
    print(f"API on http://localhost:{api.server_port}", flush=True)
    threading.Thread(target=api.serve_forever, daemon=True).start()
    time.sleep(1)
site = ThreadingHTTPServer(("127.0.0.1", options.port), Site)
if options.certificate:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(options.certificate)
    site.socket = context.wrap_socket(site.socket, server_side=True)
print(f"Local: {'https' if options.certificate else 'http'}://localhost:{site.server_port}/", flush=True)
site.serve_forever()
