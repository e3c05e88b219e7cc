import pytest

from trueup import Change, Config
from trueup_guard._plugin import trueup_gate


@pytest.fixture
def gate():
    """The verdict on a change. Each side is text, bytes or None."""

    def judge(path, before, after, **config):
        before, after = (side.encode() if isinstance(side, str) else side for side in (before, after))
        return trueup_gate(Change(path=path, before=before, after=after), Config(**config))

    return judge
