"""A tiny plugin that stands in for the web adapter, the match plugin and the solver, so that no browser is needed.

Its app is the `name: value` lines of `style.css`, as of the last reload. Its design is a file of the same lines,
and its score is the share of them that agree. The serve command is really run. Its pictures are blank.
"""

import re
import struct
import zlib
from contextlib import asynccontextmanager

import anyio

from trueup import Capture, Check, Critique, Finding, Tool, TrueupError, Worker, hookimpl, supervised

LINE = re.compile(r"^(\w+): (.*?)\r?$", re.MULTILINE)


def png(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress((b"\0" + b"\xee" * width) * height))
    return b"\x89PNG\r\n\x1a\n" + head + rows + chunk(b"IEND", b"")


def values(file):
    return dict(LINE.findall(file.read_bytes().decode("cp1252", "replace"))) if file.is_file() else {}


class App:
    def __init__(self, folder):
        self.file = folder / "style.css"
        self.shown = values(self.file)

    async def reload(self):
        self.shown = values(self.file)


@hookimpl
def trueup_serve(run):
    @asynccontextmanager
    async def serving():
        async with supervised(run.config.serve.cmd, run.folder) as child:
            while "ready" not in child.output():  # noqa: ASYNC110
                await anyio.sleep(0.005)
            yield App(run.folder)

    return serving() if run.config.platform == "toy" else None


@hookimpl
def trueup_capture(app, target, shot):
    @asynccontextmanager
    async def capturing():
        if "crash" in app.shown:
            raise TrueupError("The page did not load.")
        shot.write_bytes(png(200, 100))
        yield Capture(target=target, shot=shot, live=app.shown)

    return capturing() if isinstance(app, App) else None


@hookimpl
def trueup_reload(app):
    return app.reload() if isinstance(app, App) else None


@hookimpl
def trueup_critique(run, capture):
    name = capture.target.name

    async def critic():
        design, shown = values(run.designs[name][0]), capture.live
        findings = tuple(
            Finding(target=name, element="page", property=key, is_=shown.get(key, "unset"), want=want, box=(0, 0, 9, 9))
            for key, want in design.items()
            if shown.get(key) != want
        )
        return Critique(findings=findings, score=100 - 100 * len(findings) / (len(design) or 1))

    return critic if run.designs[name] else None


async def close_one_finding(brief):
    file, finding = brief.run.folder / "style.css", brief.findings[0]
    if brief.may_edit(file):
        old, new = (f"{finding.property}: {value}".encode("cp1252") for value in (finding.is_, finding.want))
        file.write_bytes(file.read_bytes().replace(old, new))


async def run_the_task(brief):
    """The task is a shell script. It knows its round as $ROUND and the user's folder as $PROJECT."""
    memo = brief.run.memo
    memo["toy"] = memo.get("toy", 0) + 1
    env = {"ROUND": str(memo["toy"]), "PROJECT": str(brief.run.project)}
    async with supervised(f"set -e\n{brief.task}", brief.run.folder, env) as child:
        if await child.wait():
            raise TrueupError(f"The script failed: {child.output()}")


@hookimpl
def trueup_workers():
    return [
        Worker(name="builtin", work=close_one_finding, deterministic=True),
        Worker(name="script", work=run_the_task),
    ]


async def echo(call, text: str, times: int = 1):
    """Say it again."""
    print("A plugin prints.")
    return {"text": text * times}


async def fail(call):
    """Have a bug."""
    raise KeyError("lost")


@hookimpl
def trueup_tools():
    return [Tool(echo), Tool(fail)]


@hookimpl
def trueup_doctor():
    async def examine():
        return [Check(name="toy", ok=True, detail="needs nothing")]

    return examine
