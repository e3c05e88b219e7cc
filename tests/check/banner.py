"""A static server whose pages are covered by a banner on some loads, as when a script wins a race."""

import http.server
import itertools
import shlex
import sys

BANNER = "<script>fetch('/banner').then((got) => got.text()).then((html) => document.body.innerHTML += html)</script>"


def showing_banner(first, last):
    """The config's `serve`. Loads are counted from 0."""
    return {"cmd": shlex.join([sys.executable, "-u", __file__, str(first), str(last)])}


class Handler(http.server.SimpleHTTPRequestHandler):
    loads = itertools.count()

    def do_GET(self):
        if self.path != "/banner":
            super().do_GET()
            return
        self.send_response(200)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        if int(sys.argv[1]) <= next(self.loads) <= int(sys.argv[2]):
            self.wfile.write(b"<div style='position: absolute; inset: 0; background: #fff'></div>")


if __name__ == "__main__":
    http.server.test(Handler, port=0, bind="127.0.0.1")
