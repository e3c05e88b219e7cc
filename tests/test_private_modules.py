"""A module's name says whether a plugin may import it."""

import re

from support import ROOT


def test_every_module_but_the_documented_one_is_marked_as_private():
    sources = [*ROOT.glob("*/src"), *ROOT.glob("plugins/*/src")]
    files = [file.relative_to(source).as_posix() for source in sources for file in source.rglob("*.py")]
    assert [file for file in files if not re.search(r"/_|/internal\.py", file)] == ["trueup/testing.py"]
