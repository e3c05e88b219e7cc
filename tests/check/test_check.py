"""What a change did, in a real browser, on a real server."""

import json
import sys
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import anyio
import pytest
from PIL import Image

from check.library import CSS, FILES, FRAME, edit, line_of
from support import TRUEUP, commit_all, git, write_files

pytestmark = pytest.mark.anyio

HARMS = [
    # What is replaced, by what, and the regression: its kind, page, scheme and state.
    ("16px; background: var(--paper)", "16px; background: #f4f4f4", ("contrast", "/", "dark", "rest")),
    ("background: #dddddd", "background: #000000", ("mark-contrast", "/", "light", "rest")),
    ("background-color: #227744", "background-color: #115523", ("state-lost", "/", "light", "hover")),
    ("outline: 2px solid #cc6600", "outline: none", ("state-lost", "/", "light", "focus")),
    (".banner { ", ".banner { display: flex; ", ("stays-shown", "/", "light", "hidden")),
    ("width: min(300px, 80vw)", "min-width: 600px", ("cut-off", "/", "light", "open")),
    ("2px solid #888888", "2px solid #888888 !important", ("state-lost", "/", "light", ".wrong")),
    ("header > a { ", "header > a { pointer-events: none; ", ("unreachable", "/", "light", "rest")),
    (".rules a { ", ".rules a { text-decoration: none; ", ("unmarked", "/", "light", "rest")),
    ("background: #aa1111", "background: #226622", ("states-merged", "/loans.html", "light", "rest")),
    ("position: relative;", "position: relative; overflow: hidden;", ("hidden", "/", "light", ".open")),
]


def files_of(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


async def test_each_harm_is_found_where_it_shows_and_blamed_on_its_own_line(site, ui_check):
    edit(site / "site.css", *((old, new) for old, new, _ in HARMS), ("max-width: 700px", "max-width: 720px"))
    untouched = files_of(site)
    result = await ui_check(site)
    found = {(own["kind"], own["page"], own["scheme"], own["state"]): own["source"] for own in result["regressions"]}
    assert found == {harm: f"site.css:{line_of(old)}" for old, _, harm in HARMS}
    lines = sorted([*(line_of(old) for old, *_ in HARMS), line_of("700px")])
    assert [change["source"] for change in result["changes"]] == [f"site.css:{line}" for line in lines]
    assert files_of(site) == untouched
    with Image.open(next(own for own in result["regressions"] if own["kind"] == "contrast")["picture"]) as picture:
        halves = [picture.crop((x, 0, x + picture.width // 2, picture.height)) for x in (0, picture.width // 2)]
        colours = [{colour for _, colour in half.convert("RGB").getcolors(1 << 16)} for half in halves]
    assert [(244, 244, 244) in own and (17, 17, 17) in own for own in colours] == [False, True]


async def test_other_ways_to_write_the_same_look_are_no_change(site, ui_check):
    edit(
        site / "site.css",
        (".shelf { padding: 16px;", ".bookshelf { padding-inline: 1em; padding-block: 1rem;"),
        ("background-color: #115522", "background-color: var(--leaf)"),
        (":root { ", ":root { --leaf: rgb(17 85 34); "),
        (".banner { padding: 8px; }", ".banner { padding: 8px; }\n.toast { color: red; }"),
    )
    edit(site / "index.html", ('class="shelf"', 'class="bookshelf"'), ("New books", "<span>New books</span>"))
    result = await ui_check(site)
    assert (result["changes"], result["regressions"]) == ([], [])
    assert any(".toast" in note for note in result["not_checked"])


async def test_the_rules_of_a_class_that_has_gone_keep_their_place_in_the_cascade(tmp_path, ui_check):
    """As Tailwind writes them: a fallback before its `@supports`, and all in one layer."""
    page = '<!doctype html><link rel="stylesheet" href="a.css">\n<button class="ink {}">Go</button>\n'
    sheet = "@layer utilities {{ .ink {{ color: navy }} {} .late {{ margin: 9px }} }}"
    faded = ".faded:hover { color: navy } @supports (color: red) { .faded:hover { color: teal } }"
    old = {"index.html": page.format("faded") + '<p class="early late">Text</p>'}
    write_files(tmp_path, old | {"a.css": sheet.format(faded + ".early { margin: 1px }")})
    commit_all(tmp_path)
    write_files(tmp_path, {"index.html": page.format("") + '<p class="late">Text</p>', "a.css": sheet.format("")})
    result = await ui_check(tmp_path)
    assert [(own["kind"], own["source"]) for own in result["regressions"]] == [("state-lost", "index.html:2")]
    assert [change["source"] for change in result["changes"]] == ["index.html:2"]


async def test_edits_of_markup_and_pages_that_come_go_or_break(site, ui_check):
    edit(site / "index.html", ("<h1>", '<h1 class="overdue">'), ("Closed on Monday.", "Closed on Sunday."))
    edit(site / "index.html", ('<div class="slip">', ""), ("</div></dialog>", "</dialog>"))
    edit(site / "site.js", ("const drawer", "missing();\nconst drawer"))
    (site / "loans.html").rename(site / "borrowed.html")
    result = await ui_check(site)
    assert {(own["kind"], own["page"]) for own in result["regressions"]} == {
        ("page-error", "/"),
        ("page-fails", "/loans.html"),
    }
    told = {change["edits"][0]["text"]: change["source"] for change in result["changes"]}
    assert told == {
        'p.banner "Closed on Sunday.": text Closed on Monday. → Closed on Sunday.': "index.html:6",
        'h1.overdue "New books": class overdue is added': "index.html:7",
        'div.slip "We keep a book at the desk for o…" is removed': "index.html:10",
        "The page /borrowed.html is added": None,
    }
    assert "site.js" in [change["source"].partition(":")[0] for change in result["logic"]]


SERVER = """import http.server, random, sys
class App(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        print(self.path, file=open(sys.argv[1], "a"))
        if self.path.endswith((".css", ".js")):
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        body = f"<p>{random.randrange(10**9)}</p>" + "".join(f'<a href="/book/{n}">Book</a> ' for n in range(20))
        body += '<p class="overdue">Lost</p>' * (self.path == "/book/17") + '<a href="/shelf?clear=1">Empty</a>'
        self.wfile.write(open("frame.txt").read().format(body).encode())
http.server.ThreadingHTTPServer(("127.0.0.1", 0), App).serve_forever()
"""


async def test_a_template_is_sampled_but_for_its_odd_page_and_no_link_that_acts_is_followed(site, ui_check, tmp_path):
    log = tmp_path / "asked.txt"
    for page in site.glob("*.html"):
        page.unlink()
    config = f"serve: {{cmd: {sys.executable} server.py {log}}}"
    write_files(site, {"server.py": SERVER, "frame.txt": FRAME, "trueup.yaml": config})
    commit_all(site)
    edit(site / "site.css", ("#aa1111", "#eeeeee"))
    result = await ui_check(site)
    assert [(own["kind"], own["page"]) for own in result["regressions"]] == [("contrast", "/book/17")]
    assert [change["source"] for change in result["changes"]] == [f"site.css:{line_of('#aa1111')}"]
    pages = json.loads(Path(result["details"]).read_text())["looked_at"]
    assert len([page for page in pages if page["page"].startswith("/book/")]) < 8
    assert [page["page"] for page in pages if page["result"] != "out of reach"] == ["/", "/book/17"]
    assert not [path for path in log.read_text().split() if "logout" in path or "clear" in path]
    assert any("/logout" in note for note in result["not_checked"])


BREAKING = """
import http.server, os
class App(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        is_broken = self.path == "/room/4041" and os.path.exists("broken")
        self.send_response(404 if self.path == "/gone" else 500 if is_broken else 200)
        self.send_header("content-type", "text/html")
        self.end_headers()
        self.wfile.write(b"<h1>Rooms</h1>" + open("links.html", "rb").read())
http.server.ThreadingHTTPServer(("127.0.0.1", 0), App).serve_forever()
"""


async def test_a_page_that_breaks_is_not_taken_for_a_dead_link_by_the_digits_of_its_route(tmp_path, ui_check):
    files = {"server.py": BREAKING, "links.html": "", "trueup.yaml": f"serve: {{cmd: {sys.executable} server.py}}"}
    write_files(site := tmp_path / "hotel", files)
    commit_all(site)
    write_files(site, {"broken": "", "links.html": '<a href="/room/4041">Suite</a> <a href="/gone">Spa</a>'})
    result = await ui_check(site)
    assert [(own["kind"], own["page"]) for own in result["regressions"]] == [("page-fails", "/room/4041")]
    assert "A new link leads to /gone, which is not found." in result["not_checked"]


async def test_a_branch_in_shards_with_every_report_and_an_accepted_regression(site, tmp_path, cli):
    check = partial(cli, "check", cwd=site)
    git(site, "branch", "start")
    edit(site / "site.css", ("#aa1111", "#226622"))
    commit_all(site)
    parts = ["--parts", tmp_path / "parts"]
    assert "No file differs" in (await check()).stdout
    codes = [(await check("--base", "start", "--shard", f"{number}/2", *parts)).returncode for number in (1, 2)]
    assert codes == [0, 1]
    assert (await check("--base", "start", "--shard", "3/3", "--parts", tmp_path / "spare")).returncode == 0
    reports = {kind: tmp_path / kind for kind in ("html", "junit", "sarif", "markdown")}
    merged = await check("--merge", *parts, *(word for kind, file in reports.items() for word in (f"--{kind}", file)))
    assert (merged.returncode, "1 regression, and 1 change" in merged.stdout) == (1, True)
    assert reports["html"].read_text().count('src="data:image/png') == 2
    assert [
        case.get("classname")
        for case in ElementTree.parse(reports["junit"]).iter("testcase")
        if case.find("failure") is not None
    ] == ["/loans.html"]
    [alert, _] = json.loads(reports["sarif"].read_text())["runs"][0]["results"]
    assert (alert["ruleId"], alert["locations"][0]["physicalLocation"]["region"]["startLine"]) == (
        "states-merged",
        line_of("#aa1111"),
    )
    assert "site.css" in reports["markdown"].read_text()
    assert (await check("--merge", *parts, "--accept", "One colour for both")).returncode == 0
    assert (await check("--merge", *parts, "--styles-only")).returncode == 0
    assert (await check("--merge", *parts, "--fail-on-change")).returncode == 1
    (tmp_path / "parts/check-2-of-2/check.json").unlink()
    assert "2/2 are missing" in (await check("--merge", *parts)).stderr


async def test_an_approved_page_is_held_to_its_states_and_its_dark_theme(make_site, ui_review):
    project = make_site({name: text for name, text in FILES.items() if name != "loans.html"})
    await anyio.run_process([TRUEUP, "approve"], cwd=project)
    edit(project / "site.css", ("#227744", "#774422"), ("--paper: #111111", "--paper: #333333"))
    result = await ui_review(project, a11y=False)
    assert {(own["property"], own["source"]) for own in result["findings"]} == {
        ("background-color with the pointer on it", f"site.css:{line_of('#227744')}"),
        ("--paper in dark mode", f"site.css:{line_of('--paper: #111111')}"),
    }
    assert result["match_score"] < 100


async def test_the_solver_loses_only_the_edit_that_harms_a_state(make_site, ui_implement):
    wanted = CSS.replace(
        ".shelf { padding: 16px; background: var(--paper)", ".shelf { padding: 40px; background: #e0e8f0"
    )
    design = FILES["index.html"].replace('<link rel="stylesheet" href="/site.css">', f"<style>{wanted}</style>")
    targets = [{"name": "home", "viewport_width": 800, "design_ref": "design/home.html"}]
    project = make_site(FILES | {"design/home.html": design}, targets=targets)
    result = await ui_implement(project)
    assert (project / "site.css").read_text() == CSS.replace("padding: 16px", "padding: 40px")
    assert [own["property"] for own in result["edits"]] == ["padding"]
    [warning] = result["warnings"]
    assert f"Reverted site.css:{line_of('.shelf')} (`background: #e0e8f0" in warning
    assert "in dark mode" in warning
