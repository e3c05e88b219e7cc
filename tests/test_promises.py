"""What a release has offered keeps working."""

import re

from promises import FILE, PACKAGES, offered


def test_all_that_is_promised_is_offered_and_nothing_else():
    promised, now = set(FILE.read_text().splitlines()), offered()
    assert sorted(promised - now) == [], "Users rely on these. Keep them working."
    assert sorted(now - promised) == [], "To promise these for ever, run `python tests/promises.py`."


def test_every_other_module_is_marked_as_not_promised():
    files = [file.relative_to(folder.parent).as_posix() for folder in PACKAGES for file in folder.rglob("*.py")]
    assert [file for file in files if not re.search(r"/_|/internal\.py", file)] == ["trueup/testing.py"]
