"""The checks. `scripts/test` installs what they need and runs them all."""

import sys
import sysconfig
from pathlib import Path

import nox

nox.options.default_venv_backend = "venv"
nox.options.reuse_venv = "yes"
nox.options.error_on_external_run = True

PROJECT = nox.project.load_toml("pyproject.toml")
PYTEST = ("python", "-P", "-m", "pytest")


def _add_tools(session: nox.Session, group: str) -> None:
    """To the environment of `scripts/test`, which has trueup already. One more would take a minute to fill."""
    session.run(sys.executable, "-m", "pip", "install", "--quiet", *nox.project.dependency_groups(PROJECT, group))


def _install_wheel(session: nox.Session) -> None:
    """The packages that nox's own environment has are used from there, which spares installing them again."""
    [packages] = Path(session.virtualenv.location).glob("lib/*/site-packages")
    (packages / "outer.pth").write_text(sysconfig.get_path("purelib"))
    session.install(".", *nox.project.dependency_groups(PROJECT, "tests"))


@nox.session(venv_backend="none")
def lint(session: nox.Session) -> None:
    """Style, formatting, and who may import whom."""
    _add_tools(session, "lint")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("lint-imports")
    session.run("npm", "run", "--silent", "lint")


@nox.session(venv_backend="none")
def types(session: nox.Session) -> None:
    """The types of the Python source and of the code that runs in the browser."""
    _add_tools(session, "types")
    session.run("mypy")
    session.run("npm", "run", "--silent", "types")


@nox.session(venv_backend="none")
def js(session: nox.Session) -> None:
    """The unit tests of the code that runs in the browser. They need no browser."""
    session.run("npm", "test", "--silent")


@nox.session
def tests(session: nox.Session) -> None:
    """The tests, against the installed wheel. Arguments after `--` go to pytest."""
    _install_wheel(session)
    session.run(*PYTEST, "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *session.posargs)


@nox.session(default=False)
def device(session: nox.Session) -> None:
    """The loop on a real device, with the real Flutter: `nox -s device -- ios-sim|android-emu [UDID or serial]`."""
    if not session.posargs or session.posargs[0] not in ("ios-sim", "android-emu"):
        session.error("Turn a device on, and name its platform: nox -s device -- ios-sim|android-emu [UDID or serial]")
    _install_wheel(session)
    session.run(*PYTEST, "tests/native/test_loop.py", env={"DEVICE_UNDER_TEST": ":".join(session.posargs[:2])})


@nox.session(venv_backend="none", default=False)
def bench(session: nox.Session) -> None:
    """The speeds of docs/figures.md. Arguments after `--` pick rows. Run it on a quiet machine."""
    session.run(sys.executable, "tests/speed/benchmark.py", *session.posargs)
