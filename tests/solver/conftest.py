import shutil

import pytest

from solver.by_hand import BASE, HEAD
from solver.drifting import side
from support import ROOT, VITE_SERVER, write_files

STYLE_FILES = ["**/*.{css,scss,less,vue,jsx,html}", "theme.js", "styles/*"]


@pytest.fixture
def drifted(make_site, served, tmp_path):
    async def make(files, packages=None, **given):
        config = {"serve": {"cmd": VITE_SERVER}, "allow": STYLE_FILES} | given
        config["targets"] = [{"name": "page", "viewport_width": 900, "design_ref": "design.html"}]
        project = make_site(side(files, 1) | {"design.html": "", ".gitignore": "node_modules\n.vite\n"}, **config)
        for name, installed in (packages or {}).items():
            (project / "node_modules" / name).parent.mkdir(parents=True, exist_ok=True)
            (project / "node_modules" / name).symlink_to(ROOT / "node_modules" / installed)
        (saved := tmp_path / "saved").mkdir()
        async with served(project) as (app, run), app._capture(run.targets[0], tmp_path / "shot.png") as capture:
            await capture.save_design(saved / "design")
        shutil.copytree(saved, project, dirs_exist_ok=True)  # not sooner: Tailwind would reload the page
        write_files(project, side(files, 2))
        return project

    return make


@pytest.fixture
def repair(make_site, ui_implement):
    """`await repair(body, css, designed)`: the result, and the stylesheet after it."""

    async def repaired(body, css, designed, design_body=None, files=(), **config):
        design = f"<!doctype html><meta charset='utf-8'><style>{BASE}{designed}</style>{design_body or body}"
        site = {"index.html": HEAD + body, "style.css": BASE + css, "design/home.html": design}
        project = make_site(site | dict(files), **config)
        result = await ui_implement(project, design_refs=["design/home.html"])
        return result, (project / "style.css").read_text().removeprefix(BASE)

    return repaired
