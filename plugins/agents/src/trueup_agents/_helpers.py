"""Starts the modules of this package that run as programs of their own."""

import sys


def helper(module: str) -> list[str]:
    # -P: the working directory is the user's project, whose files must not shadow our imports.
    return [sys.executable, "-P", "-m", f"trueup_agents.{module}"]
