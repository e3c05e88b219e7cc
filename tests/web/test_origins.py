"""From a sheet of the page to its sources, and never to what a build wrote."""

from types import SimpleNamespace

import pytest

from support import write_files
from trueup_styles._css.writers import writers_of
from trueup_styles._origins import Origins

RULE = ".card { top: 0 }"
FILES = {
    "app/page.module.css": RULE,
    "app/box.module.scss": RULE,
    "app/in.css": "@tailwind utilities;",
    "dist/site.css": RULE,
    "node_modules/kit/kit.css": RULE,
    "theme.css": RULE,
    "theme.less": RULE,
    "out.css": f"/*! tailwindcss v4.3.5 */{RULE}",
    "css/main.css": f"{RULE}\n/*# sourceMappingURL=main.css.map */",
    "css/main.css.map": '{"sources": ["../scss/_card.scss"]}',
    "css/bought.css": f"{RULE}\n/*# sourceMappingURL=lost.map */",
    "scss/_card.scss": RULE,
    "scss/main.scss": '@use "card";',
}
CHUNK = "/_next/static/chunks/a.css"


@pytest.mark.parametrize(
    ("path", "text", "sources"),
    [
        ("/dist/site.css", "", []),
        ("/node_modules/kit/kit.css", "", []),
        ("/theme.css", "", ["theme.less"]),
        ("/out.css", "", ["app/in.css"]),
        ("/css/main.css", "", ["scss/main.scss"]),
        ("/css/bought.css", "", ["css/bought.css"]),
        (CHUNK, "/* [project]/app/box.module.scss.module.css.css [app-client] (css) */", ["app/box.module.scss"]),
        (CHUNK, "  !*** css ./loader.js??use[2]!./app/page.module.css ***!", ["app/page.module.css"]),
    ],
)
def test_the_sources_of_a_sheet(tmp_path, path, text, sources):
    write_files(top := tmp_path.resolve(), FILES)
    run = SimpleNamespace(root=top, folder=top, project=top, designs={}, writers=writers_of)
    [choice] = Origins(run, "http://app/").choices({"url": f"http://app{path}", "path": "", "text": text})
    assert [each.file.relative_to(top).as_posix() for each in choice.own] == sources
