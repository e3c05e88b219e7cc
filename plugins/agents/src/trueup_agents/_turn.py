"""One turn of an agent: brief it, confine it, run it."""

import re
import shlex
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from anyio.to_thread import run_sync
from attrs import evolve

from trueup import Brief, Run, closing, supervised
from trueup_agents._checkout import protected_folders
from trueup_agents._confinement import ADVICE, Confinement, apparmor_advice, choose
from trueup_agents._outcome import Vigil
from trueup_agents._programs import Program, Start, installed
from trueup_agents._prompt import compose
from trueup_agents._settings import Agent
from trueup_agents._unhidden import reached, run_reached, temporary_folder
from trueup_agents._watch import Watch

_MAX_NAMED = 10
_WITHHELD = "FIGMA_API_KEY"
"""trueup's own secret, of which an agent has no need."""
_LONGEST_ANSWER = 50_000
_TERMINAL_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\r")


async def take_turn(name: str, brief: Brief, word: Callable[[Brief, Path], str] = compose) -> str:
    """Run the agent once. In a review, returns what it wrote."""
    run, program = brief.run, installed(name)
    confinement = await run_sync(choose)
    parent = temporary_folder() if program.refuses_hidden else None
    with tempfile.TemporaryDirectory(prefix="trueup-agent-", dir=parent, ignore_cleanup_errors=True) as temporary:
        scratch = Path(temporary).resolve()
        shown = run_reached(run, scratch / "repository") if program.refuses_hidden else run
        prompt = await run_sync(word, evolve(brief, run=shown), scratch)
        start = Start(
            settings=run.config.section(Agent),
            model=_model(name, program, run),
            prompt=scratch / "prompt.md",
            folder=reached(shown.folder, scratch / "app") if program.refuses_hidden else run.folder,
            folders=(scratch,) if run.folder == run.root else (scratch, shown.root),
            may_sandbox=await run_sync(confinement.admits_sandbox),
        )
        start.prompt.write_text(prompt, encoding="utf-8")
        await _run_agent(name, program, start, run, confinement)
        return _answer(scratch / "answer") if run.is_review else ""


async def _run_agent(name: str, program: Program, start: Start, run: Run, confinement: Confinement) -> None:
    scratch = start.prompt.parent
    protected, writable = protected_folders(run), [run.root.resolve(), scratch]
    argv = [*confinement.prefix(protected, writable), *program.argv(start)]
    env = {"TRUEUP_PROMPT_FILE": str(start.prompt), "TRUEUP_MODEL": start.model or ""}
    if confinement.seals_parents:
        env |= _make_room(program, scratch)
    vigil = Vigil(
        name=name,
        login=program.login,
        cut_off=program.cut_off,
        prompt=start.prompt.read_text(encoding="utf-8"),
        timeout=start.settings.timeout,
        edits=await run_sync(Watch, [run.root], [run.root / ".git", run.folder / "node_modules"]),
    )
    command = f"exec {shlex.join(argv)} <{shlex.quote(str(start.prompt))}"
    if run.is_review:  # agents write their answer to standard output, and their logs beside it
        pipe, answer = (shlex.quote(str(scratch / name)) for name in ("pipe", "answer"))
        command = f"mkfifo {pipe} || exit; tee {answer} <{pipe} & {command} >{pipe}"
    command = f"unset {_WITHHELD}; {command}"
    async with _watched(run, confinement, protected, writable), supervised(command, start.folder, env) as child:
        await vigil.keep(child)


def _answer(file: Path) -> str:
    return _TERMINAL_CODES.sub("", file.read_bytes()[-_LONGEST_ANSWER:].decode(errors="replace"))


def _model(name: str, program: Program, run: Run) -> str | None:
    if (model := run.config.model) and not program.takes(model):
        run.warn(f"The model '{model}' is not one for {name}, which used its own default.")
        return None
    return model


def _make_room(program: Program, scratch: Path) -> dict[str, str]:
    """Make the folders that the agent could not, and return the environment that leads it to them."""
    for name in program.homes:
        with suppress(OSError):
            (Path.home() / name).mkdir(mode=0o700)
    (folder := scratch / "tmp").mkdir()
    return {"TMPDIR": str(folder), "CLAUDE_CODE_TMPDIR": str(folder)}


@asynccontextmanager
async def _watched(
    run: Run, confinement: Confinement, protected: list[Path], writable: list[Path]
) -> AsyncIterator[None]:
    """Report the changes to the checkout that the confinement could not have stopped, however the turn ends."""
    if confinement.stops_writes and confinement.stops_chmod:
        yield
        return
    watch = await run_sync(Watch, protected, writable)

    async def report() -> None:
        if paths := await run_sync(watch.changed_modes if confinement.stops_writes else watch.changed):
            paths.sort(key=lambda path: "/.git/" in path)  # one commit writes many files there
            more = f" and {len(paths) - _MAX_NAMED} more" if len(paths) > _MAX_NAMED else ""
            what = "The permissions of files" if confinement.stops_writes else "Files"
            usual = "Install bubblewrap to stop that." if confinement.stops_writes else f"To stop that, {ADVICE}"
            advice = await run_sync(apparmor_advice) or usual
            run.warn(
                f"{what} in your checkout changed while the agent worked: {', '.join(paths[:_MAX_NAMED])}{more}. "
                f"Nothing was undone: if that was not you, it was the agent. {advice}"
            )

    async with closing(report):
        yield
