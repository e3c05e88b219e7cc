"""The whole loop, over MCP. `nox -s device` runs this file on a real device."""

import re
from pathlib import Path

import anyio
import pytest
from PIL import Image

from rigs import DRIFTED, MEND, client, replace
from stand_ins.dart import SOURCE
from support import eventually, git, marked

pytestmark = pytest.mark.anyio


def arguments(project, **more):
    return {"project_dir": str(project), "task": "Match the design.", "worker": "command"} | more


async def test_a_screen_is_realigned_through_a_failed_build_and_a_reload_that_shows_nothing(rig, mark):
    """The ink is a field of the widget's state, which a hot reload leaves as it is."""
    turns = {1: replace(r"const Color\(0xFFDC2626\)", "Colors.bleu"), 2: MEND, 3: replace("B45309", "0F766E")}
    worker = "".join(f"if [ $ROUND = {turn} ]; then {edit}fi\n" for turn, edit in turns.items())
    project = rig.project(DRIFTED.replace("0F766E", "B45309"), worker + "echo x >> pubspec.yaml")
    before, steps = rig.settings(), []

    async def note(_progress, _total, message):
        steps.append(message)

    async with client() as host:
        reply = await host.call_tool("ui_implement", arguments(project), progress_callback=note)
        assert not reply.is_error, reply.content
        result = reply.structured_content
        assert (project / "lib/main.dart").read_text() == SOURCE, result["warnings"]
        assert git(project, "diff", "--name-only") == "lib/main.dart\n"
        undone = (await host.call_tool("ui_undo", {"project_dir": str(project)})).structured_content

    assert result["score_before"] < 90
    assert (result["match_score"], result["iterations"], result["applied_files"]) == (100, 3, ["lib/main.dart"])
    assert Path(result["report"]).is_file()
    assert re.search(r'"property": "build", "is": ".*bleu.*"source": "lib/main.dart:31"', rig.prompt(2))
    assert '"property": "build"' not in rig.prompt(3)
    assert "It runs on a device" in rig.prompt(1)
    assert any(re.match("Running (Xcode build|Gradle task)", step) for step in steps)
    turn_2, turn_3 = (next(n for n, step in enumerate(steps) if step.startswith(f"Round {turn}")) for turn in (2, 3))
    assert "Hot reload" in steps[turn_2:turn_3]
    assert "Hot restart" not in steps[turn_2:turn_3]
    assert "Hot restart" in steps[turn_3:]
    assert sum(step.startswith("Launching") and not step.endswith(" s)") for step in steps) == 1
    assert (undone["files_changed"], git(project, "diff")) == (["lib/main.dart"], "")
    assert rig.settings() == before


async def test_a_cancelled_call_leaves_the_files_and_the_device_as_they_were(rig, mark):
    began = rig.folder.with_name("began")
    worker = f"if [ $ROUND = 1 ]; then {MEND}else echo x >> pubspec.yaml; touch '{began}'; sleep 600; fi"
    project = rig.project(DRIFTED.replace("0F766E", "B45309"), worker)
    before = rig.settings()
    async with client() as host:
        async with anyio.create_task_group() as group:
            group.start_soon(host.call_tool, "ui_implement", arguments(project))
            assert await anyio.to_thread.run_sync(eventually, began.exists, 60 if rig.world else 1800)
            assert git(project, "diff") == ""
            group.cancel_scope.cancel()
        assert await anyio.to_thread.run_sync(eventually, lambda: list(project.glob(".trueup/runs/*/result.json")))
        assert (git(project, "diff"), rig.settings()) == ("", before)
        assert [each for each in marked(mark) if re.search("flutter.* run|sleep", " ".join(each.cmdline()))] == []
    [patch] = project.glob(".trueup/runs/*/changes.patch")
    assert "2563EB" in patch.read_text()


async def test_dark_mode_and_text_size_show_and_are_put_back(rig, ui_review):
    light = {"color_scheme": "light", "text_scale": 1}
    targets = [light, light | {"color_scheme": "dark"}, light | {"text_scale": 1.35}, light]
    project, before = rig.project(targets=targets), rig.settings()
    result = await ui_review(project)
    plain, dark, large, again = (Image.open(shot).convert("L") for shot in result["shots"])
    assert plain.getpixel((10, plain.height // 2)) > 200 > 60 > dark.getpixel((10, plain.height // 2))
    ink = [sum(each.histogram()[:128]) for each in (plain, large)]
    assert ink[1] > ink[0]
    assert plain.tobytes() == again.tobytes()
    assert rig.settings() == before
