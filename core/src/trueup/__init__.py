"""Make a running UI match its design. These names are for plugins to import."""

from trueup._config.model import Config, Device, Login, Matrix, Serve, Step, Target
from trueup._plugins.edits import Edit, record_edits, record_reasons
from trueup._plugins.hookspecs import hookimpl, hookspec
from trueup._plugins.tools import Call, Command, Resource, Tool
from trueup._plugins.values import (
    Box,
    Brief,
    BuildError,
    Capture,
    Change,
    Check,
    Critic,
    Critique,
    Design,
    Finding,
    Impact,
    Problem,
    Run,
    Stack,
    Trial,
    Verdict,
    Worker,
    Writer,
)
from trueup._util.errors import TransientError, TrueupError
from trueup._util.process import Child, closing, supervised
from trueup._util.text import TextFile

__all__ = [
    "Box",
    "Brief",
    "BuildError",
    "Call",
    "Capture",
    "Change",
    "Check",
    "Child",
    "Command",
    "Config",
    "Critic",
    "Critique",
    "Design",
    "Device",
    "Edit",
    "Finding",
    "Impact",
    "Login",
    "Matrix",
    "Problem",
    "Resource",
    "Run",
    "Serve",
    "Stack",
    "Step",
    "Target",
    "TextFile",
    "Tool",
    "TransientError",
    "Trial",
    "TrueupError",
    "Verdict",
    "Worker",
    "Writer",
    "closing",
    "hookimpl",
    "hookspec",
    "record_edits",
    "record_reasons",
    "supervised",
]
