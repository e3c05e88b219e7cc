"""What a coding agent is told. `SKILL.md` here is a link into `skills/trueup/`, and a copy of it in a wheel."""

import re
from collections.abc import Collection
from pathlib import Path


def skill_text() -> str:
    return Path(__file__).with_name("SKILL.md").read_text(encoding="utf-8")


def instructions_for(tools: Collection[str]) -> str | None:
    """The skill's opening paragraph, unless it names a tool that is not offered."""
    opening = " ".join(skill_text().partition("\n# ")[2].split("\n\n")[1].split())
    return opening if all(name in tools for name in re.findall(r"ui_\w+", opening)) else None
