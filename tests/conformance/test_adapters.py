"""The web adapter and the tutorial's pass the suite for adapters. Those for devices do in tests/native."""

import json
import os
import shutil
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

from support import DRIFTED, TRUEUP
from trueup.testing import AdapterSuite, Sample

RESOURCES = "*background: #eef2ff\n*okay.background: #312e81\n*okay.foreground: white\n"
DESKTOP = {
    "platform": "desktop",
    "allow": ["looks.ad"],
    "unguarded": ["looks.ad"],
    "serve": {"cmd": "XENVIRONMENT=looks.ad xmessage -geometry 400x200 'Night train'", "settle": 0.2},
    "targets": [{"name": "window"}],
}


@pytest.mark.browser
class TestWeb(AdapterSuite):
    @pytest.fixture
    def sample(self, make_site):
        return Sample(project=make_site(DRIFTED), file="style.css", old="#b91c1c", new="#312e81")


class TestDesktop(AdapterSuite):
    @pytest.fixture(autouse=True)
    def _installed(self, install_example):
        install_example("trueup-desktop")

    @pytest.fixture
    def sample(self, make_project):
        project = make_project({"looks.ad": RESOURCES}, **DESKTOP)
        return Sample(project=project, file="looks.ad", old="#eef2ff", new="#fde68a")

    async def test_it_is_listed_and_is_realigned_over_mcp(self, sample, call_tool):
        listed = json.loads((await anyio.run_process([TRUEUP, "plugins", "--json"])).stdout)["plugins"]
        assert [(each["distribution"], each["error"]) for each in listed if each["name"] == "desktop"] == [
            ("trueup-desktop", None)
        ]
        [shot] = (await call_tool("ui_review", project_dir=str(sample.project)))["shots"]
        shutil.copy(shot, sample.project / "design.png")
        (sample.project / sample.file).write_text(RESOURCES.replace(sample.old, sample.new))
        async with Client(StdioServerParameters(command=TRUEUP, args=["mcp"], env=dict(os.environ))) as host:
            given = {"project_dir": str(sample.project), "design_refs": ["design.png"], "crops": 0}
            opened = (await host.call_tool("ui_begin", given)).structured_content
            assert (sample.new, sample.old) in [(finding["is"], finding["want"]) for finding in opened["findings"]]
            Path(opened["workspace"], sample.file).write_text(RESOURCES)
            result = (await host.call_tool("ui_finish", {"run_id": opened["run_id"]})).structured_content
        assert (result["match_score"], (sample.project / sample.file).read_text()) == (100, RESOURCES)
