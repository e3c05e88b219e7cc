"""The worker `agy`, against a stand-in that has its known quirks."""

import json
import re
import shlex
import shutil
import tempfile
from pathlib import Path

import pytest
from attrs import evolve

from support import DRIFTED, PYTHON, REALIGNED
from trueup import TrueupError

pytestmark = pytest.mark.anyio

AGY = f"{PYTHON} {shlex.quote(str(Path(__file__).with_name('mock_agy.py')))}"


@pytest.fixture
def agy(stand_in, monkeypatch, tmp_path):
    """`agy(script, *flags)`: what it does in its turn, and flags that override ours."""
    monkeypatch.setenv("HOME", str(tmp_path))

    def install(script, *flags):
        stand_in("agy", f'exec {AGY} "$@" {shlex.join(flags)}')
        monkeypatch.setenv("AGY_TURN", script)

    return install


async def test_it_completes_a_run_on_a_terminal_with_the_copy_in_a_hidden_cache(
    make_site, ui_implement, agy, monkeypatch, tmp_path
):
    monkeypatch.setenv("TRUEUP_CACHE_DIR", str(tmp_path / ".cache/trueup"))
    agy(f"[ -t 0 ] && [ -t 1 ] && : </dev/tty && printf %s {shlex.quote(REALIGNED)} >style.css")
    site = make_site(DRIFTED)
    result = await ui_implement(site, worker="agy", design_refs=["design.html"], max_iters=1)
    assert (result["match_score"], (site / "style.css").read_text()) == (100, REALIGNED)


@pytest.mark.parametrize("hidden", ["nothing", "copy", "app", "temporary"])
async def test_it_works_in_the_app_and_all_that_the_prompt_names_is_in_its_workspace(
    hidden, turn, run, agy, tmp_path, monkeypatch
):
    (parent := tmp_path.resolve() / ".hidden").mkdir()
    if hidden == "copy":
        root = shutil.move(run.root, parent / "copy")
        run = evolve(run, root=root, folder=root / "app")
    elif hidden == "app":
        folder, project = (path.rename(path.with_name(".app")) for path in (run.folder, run.project))
        run = evolve(run, folder=folder, project=project)
    elif hidden == "temporary":
        monkeypatch.setattr(tempfile, "tempdir", str(parent))
    (shot := tmp_path / "shot.png").write_bytes(b"png")
    agy('printf %s "$PROMPT" >prompt; printf %s "$WORKSPACE" >workspace')
    await turn("agy", run=evolve(run, designs={"home": (run.project / "design.html",)}), shots={"home": shot})
    prompt, workspace = ((run.folder / name).read_text() for name in ("prompt", "workspace"))
    named = json.loads(re.search(r'^\{"target".*', prompt, re.MULTILINE)[0])
    for file in (named["app_now"], *named["design_files"]):
        assert any(Path(file).is_relative_to(folder) for folder in workspace.splitlines())
    assert workspace.splitlines()[0] in prompt
    assert (run.folder / "style.css").exists()


async def test_a_turn_may_outlast_its_default_limit(turn, run, agy, monkeypatch):
    monkeypatch.setenv("AGY_MINUTE", "0.01")
    agy(f"sleep 0.3; touch {shlex.quote(str(run.folder))}/done")
    await turn("agy", timeout=1_000_000)
    assert (run.folder / "done").exists()


@pytest.mark.parametrize(
    "script", ["printf 'Half an ans'; sleep 600", "echo 'Error: timed out waiting for response'"], ids=["now", "1.0"]
)
async def test_a_turn_that_it_cuts_off_is_no_finished_one(turn, agy, script):
    agy(script, "--print-timeout", "0.2s")
    with pytest.raises(TrueupError, match=r"cut its turn off.*agent\.timeout"):
        await turn("agy")
