"""`flutter run` as a dev server. It watches no files: it compiles again when it is sent a key, on a terminal."""

import re
from collections import deque

import anyio

from trueup import Child, Run, TrueupError

# It opens its port, and serves the page, before it has compiled. It says this first, also behind a wrapper.
_LAUNCHING = re.compile(r"Launching .+\.dart on (Web Server|Chrome|Edge) in \w+ mode")
# Only the device web-server says the first. With a browser as the device, or with --machine, the others tell.
_SERVING = re.compile(r'is being served at|Flutter run key commands|"event":"app\.(webLaunchUrl|started)"')
_DONE = re.compile(r"Recompile complete|Restarted application|Try again after fixing|Failed to recompile")
_FAILED = re.compile(r"\.dart:\d+:\d+: Error: |Try again after fixing|Failed to recompile")


class FlutterRun:
    def __init__(self, run: Run) -> None:
        serve = run.config.serve
        self.is_used = bool(re.search(r"\bflutter\s+run\b", serve.cmd)) and not serve.reload_cmd
        self.is_starting = False
        self._said: deque[str] = deque(maxlen=500)
        self._seconds = serve.ready_timeout

    def hear(self, line: str) -> None:
        """Note a line of the dev server's output. It is called on another thread, for any kind of server."""
        self._said.append(line)
        if _LAUNCHING.search(line):
            self.is_starting = True
        elif _SERVING.search(line):
            self.is_starting = False

    async def recompile(self, child: Child) -> None:
        self._said.clear()
        child.send("R")
        with anyio.move_on_after(self._seconds):
            while not any(map(_DONE.search, self._said.copy())):  # noqa: ASYNC110
                await anyio.sleep(0.05)
            await anyio.sleep(0.3)  # a failure may be told after the end
            if errors := list(filter(_FAILED.search, self._said.copy())):
                raise TrueupError("\n".join(["It does not compile.", *errors[:10]]))
            return
        raise TrueupError(f"`flutter run` did not compile again in {self._seconds:g} s. Raise serve.ready_timeout.")
