"""What trueup at commit 40cff8c left when it was killed in a worker's turn, on the stand-in for a simulator.

Only the project's folder was renamed in those files, to `/projects/my ticket`.
"""

import shutil
import subprocess

import pytest

from rigs import DRIFTED, UDID
from support import ROOT, TRUEUP, commit_all
from trueup.internal import Slot, cache_folder

pytestmark = pytest.mark.anyio
STORED = ROOT / "tests/stored/40cff8c"


def test_the_snapshot_is_the_way_back(tmp_path):
    app = shutil.copytree(STORED / "ticket", tmp_path.resolve() / "my ticket")
    commit_all(app)
    slot = shutil.copytree(STORED / "snapshot", Slot(app, "snapshot").folder)
    for file in (slot / "state.json", slot / "source.json"):
        file.write_text(file.read_text().replace("/projects", str(app.parent)))
    assert (app / "lib/main.dart").read_text() != DRIFTED
    subprocess.run([TRUEUP, "undo"], cwd=app, check=True)
    assert {file.name: file.read_text() for file in (app / "lib").iterdir()} == {"main.dart": DRIFTED}


async def test_the_settings_of_the_device_are_put_back(ios, ui_review):
    found = ios.settings()
    ios.world.change(UDID, dark="dark", text=1.35, fixed_bar=True)
    shutil.copytree(STORED / "cache", cache_folder(), dirs_exist_ok=True)
    result = await ui_review(ios.project())
    assert any("They have now been put back" in warning for warning in result["warnings"])
    assert ios.settings() == found
