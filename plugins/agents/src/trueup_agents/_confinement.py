"""Has the operating system keep a command from writing to some folders."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from trueup import TrueupError
from trueup.internal import setting
from trueup_agents._helpers import helper

ADVICE = "Linux needs bubblewrap, or Landlock in a kernel from 6.2 on, and macOS needs sandbox-exec."
_APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_APPARMOR_ADVICE = """\
AppArmor denies bubblewrap its user namespaces, as it does by default on Ubuntu 24.04. To allow them, run:
sudo apt install apparmor-profiles
sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"""


@frozen(kw_only=True)
class Confinement:
    name: str
    prefix: Callable[[Sequence[Path], Sequence[Path]], list[str]]
    """The words to put before a command, given the protected folders and the writable ones, which may lie inside."""
    stops_writes: bool = True
    stops_chmod: bool = True
    seals_parents: bool = False
    """Whether it also stops new files directly in folders above a protected one, such as the home folder."""

    def works(self) -> bool:
        """Whether it works, tried for real: a container or a security policy can disable what is installed."""
        with tempfile.TemporaryDirectory(prefix="trueup-probe-") as name:
            folder = Path(name).resolve()
            return _succeeds([*self.prefix([folder], []), "/bin/sh", "-c", '! mkdir "$0/probe"', str(folder)])

    def admits_sandbox(self) -> bool:
        """Whether a program can start a sandbox of its own inside this one."""
        if self.name == "bubblewrap":
            return _succeeds([*_bubblewrap([], []), *_bubblewrap([], []), "true"])
        return not self.stops_writes


def _succeeds(argv: list[str]) -> bool:
    try:
        return subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, timeout=30).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def _bubblewrap(protected: Sequence[Path], writable: Sequence[Path]) -> list[str]:
    binds = [("--ro-bind", path) for path in protected] + [("--bind", path) for path in writable]
    words = [word for flag, path in binds for word in (flag, str(path), str(path))]
    return ["bwrap", "--dev-bind", "/", "/", *words, "--"]


def _landlock(protected: Sequence[Path], writable: Sequence[Path]) -> list[str]:
    return [*helper("_landlock"), json.dumps([protected, writable], default=str)]


def _sandbox_exec(protected: Sequence[Path], writable: Sequence[Path]) -> list[str]:
    # The last rule that matches decides. Paths go in as parameters, so that none needs quoting.
    rules = [("deny", path) for path in protected] + [("allow", path) for path in writable]
    profile = "".join(f'({action} file-write* (subpath (param "P{n}")))' for n, (action, _) in enumerate(rules))
    parameters = [word for n, (_, path) in enumerate(rules) for word in ("-D", f"P{n}={path}")]
    return ["sandbox-exec", *parameters, "-p", f"(version 1)(allow default){profile}"]


_NONE = Confinement(name="none", prefix=lambda *_: [], stops_writes=False, stops_chmod=False)
_ALL = {
    confinement.name: confinement
    for confinement in (
        Confinement(name="bubblewrap", prefix=_bubblewrap),
        Confinement(name="landlock", prefix=_landlock, stops_chmod=False, seals_parents=True),
        Confinement(name="sandbox-exec", prefix=_sandbox_exec),
        _NONE,
    )
}


def choose() -> Confinement:
    """The confinement that TRUEUP_CONFINEMENT names, or else the best that works here."""
    if (wanted := setting("CONFINEMENT")) is None:
        names = ["sandbox-exec"] if sys.platform == "darwin" else ["bubblewrap", "landlock"]
        return next((_ALL[name] for name in names if _ALL[name].works()), _NONE)
    if (chosen := _ALL.get(wanted.lower())) is None:
        raise TrueupError(f"TRUEUP_CONFINEMENT is '{wanted}'. Unset it, or use one of: {', '.join(_ALL)}.")
    if chosen.stops_writes and not chosen.works():
        advice = apparmor_advice() or ADVICE
        raise TrueupError(f"TRUEUP_CONFINEMENT asks for {wanted}, which does not work here. Unset it. {advice}")
    return chosen


def apparmor_advice() -> str:
    """How to let bubblewrap through AppArmor. Empty unless that is what keeps it from working."""
    with suppress(OSError):
        if _APPARMOR_SWITCH.read_text().strip() == "1" and shutil.which("bwrap") and not _ALL["bubblewrap"].works():
            return _APPARMOR_ADVICE
    return ""
