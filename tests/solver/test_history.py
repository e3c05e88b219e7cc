"""Against an approved look, the styles that git says have changed are put back, and nothing else is."""

import json
import random

import pytest

from check.banner import BANNER, showing_banner
from solver.drifting import MOUNT, assert_restored, places, side, vite_config
from support import ROOT, VITE_SERVER, commit_all, git, write_files
from trueup import Config, Run
from trueup._plugins.registry import Plugins
from trueup.internal import Hunks, judge_path
from trueup_review._approved_sources import keep_sources, sources_since
from trueup_solver._history.choosing import Chooser, Difference
from trueup_solver._history.reversals import reversals_in
from trueup_solver._history.splitting import split
from trueup_web._detect.stack import recognise

pytestmark = pytest.mark.anyio

CLASSES = [
    "flex",
    "p-4",
    "px-2",
    "-mt-1",
    "text-lg",
    "text-gray-700",
    "hover:bg-primary/90",
    "dark:text-white",
    "[&>svg]:size-4",
    "w-(--side)",
]


@pytest.mark.parametrize("seed", range(20))
def test_any_hunks_of_a_class_list_leave_whole_classes_and_all_give_the_old_bytes(seed):
    rng = random.Random(seed)
    for _ in range(50):
        was, now = (rng.sample(CLASSES, rng.randint(1, 5)) for _ in range(2))
        old, new = (f'<p id="a" class="{" ".join(names)}">Hi</p>\n' for names in (was, now))
        hunks = split(old, new)
        keys = list(dict.fromkeys(hunk.key for hunk, _ in Hunks(hunks).edits()))
        assert (Hunks(hunks).text(), Hunks(hunks).text(set(keys))) == (new, old)
        names = Hunks(hunks).text({key for key in keys if rng.random() < 0.5}).split('"')[3].split()
        assert {*was} & {*now} <= {*names} <= {*was, *now}
        assert len(names) == len({*names})


def taken_back(folder, name, earlier, now):
    folders = dict.fromkeys(("project", "folder", "root", "evidence"), folder)
    config = Config(allow=("*",), unguarded=("*.jsx",))
    run = Run(**folders, config=config, targets=(), designs={}, progress=print, warn=print, hooks=Plugins().hooks)
    found = list(reversals_in(run, name, earlier, now))
    return found[0].source.content({reversal.key for reversal in found})


@pytest.mark.parametrize("seed", range(20))
def test_a_stylesheet_comes_back_with_its_blank_lines_and_comments(tmp_path, seed):
    rng, old, new = random.Random(seed), "", ""
    for rule in range(3):
        lines = [(f".r{rule} {{\n",) * 2]
        for number in range(5):
            gap, line = rng.choice(["", "", "\n", f"  /* {rule}{number} */\n"]), f"  --v{number}: {rule}px;\n"
            sides = [(line, line), (line, line), (line, ""), ("", line), (line, line.replace("px", "em"))]
            lines += [(gap, gap), rng.choice(sides)]
        old, new = (text + "".join(pair[n] for pair in lines) + "}\n\n" for n, text in enumerate((old, new)))
    assert taken_back(tmp_path, "a.css", old.encode(), new.encode()).decode() == old


@pytest.mark.parametrize("call", ["@apply p-{} dark:m-1", "@apply m-1 p-{}", "@include pad({}px)"])
def test_a_changed_call_is_one_hunk_and_so_is_never_there_twice(call):
    was, now = (f"a {{\n  {call.format(size)};\n}}\n" for size in (4, 2))
    hunks = Plugins().hooks.trueup_internal_hunks(path="a.scss", before=was, after=now)
    assert [Hunks(hunks).text({hunk.key}) for hunk, _ in Hunks(hunks).edits()] == [was]


def component(markup):
    return f"export function Card({{ on, go }}) {{\n  return {markup};\n}}\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsx", component('<a className="«p-4¦p-2» flex" onClick={() => go(⟦1¦2⟧)}>⟦Book¦Buy now⟧</a>')),
        ("a.jsx", component('<a«¦ className="p-2"»⟦¦ href="/b"⟧>Book</a>')),
        ("a.jsx", component('<a className={⟦on¦!on⟧ ? "«p-4 flex¦p-2»" : "m-1"} title="⟦Old¦New⟧">Book</a>')),
        ("a.jsx", component('<a style={{ «margin: 0, ¦»color: "«red¦blue»" }}>Book</a>')),
        ("a.jsx", component('<Button variant="«outline¦ghost»"⟦¦ disabled⟧>Book</Button>')),
        ("a.jsx", component('<div className="«p-4¦p-2»">⟦¦<b className="m-1">New</b>⟧<⟦h2¦h3⟧>A</⟦h2¦h3⟧></div>')),
        ("a.vue", '<template><p class="«a¦b»">⟦One¦Two⟧</p></template>\n<style>\np { top: «0¦1px»; }\n</style>\n'),
        ("a.svelte", '<script>let n = ⟦1¦2⟧;</script>\r\n<p class="flex\r\n  «p-4¦p-2»">{n}</p>\r\n'),
        ("a.css", 'a::after { content: "⟦Old¦New⟧"; color: «red¦blue»; }\n«a:hover { top: 0; }\n¦»'),
        ("a.css", "a > b{top:0«;left:0¦»}"),
        ("a.css", "a {\n  @apply «p-4¦p-2» flex;\n}\n"),
        ("a.css", "a {\n  top: 0;\n\n«  left: 0;\n¦»  right: 0;\n⟦¦\n⟧  bottom: 0;\n\n«¦  order: 1;\n»  flex: 1;\n}\n"),
        ("a.css", "a {\n  top: 0; /* up */\n«  left: 0;\n¦»  /* far */\n«  gap: 0;\n¦»  flex: 1;\n}\n⟦¦/* Mine */\n⟧"),
        ("a.css", "\ufeffa {\r\n«  left: 0;\r\n¦»\r\n  top: 0;\r\n}\r\n"),
        ("a.sass", "a\n  top: «0¦1px»\n"),
    ],
)  # fmt: skip
def test_styles_are_taken_back_and_logic_words_and_structure_are_not(tmp_path, name, text):
    """`«a¦b»` is a change of style, and `⟦a¦b⟧` any other."""

    def version(styles, rest):
        styled = side({name: text}, styles)[name].replace("⟦", "«").replace("⟧", "»")
        return side({name: styled}, rest)[name].encode()

    assert taken_back(tmp_path, name, version(1, 1), version(2, 2)) == version(1, 2)


@pytest.mark.parametrize("seed", range(30))
async def test_just_the_culprits_are_chosen_whatever_their_words(seed):
    rng = random.Random(seed)
    culprits = {number: Difference(number, f"word{number}") for number in rng.sample(range(12), 3)}
    words = {number: {f"word{number}"} if rng.random() < 0.7 else set() for number in range(12)}
    words[rng.choice([number for number in words if number not in culprits])] = {f"word{min(culprits)}"}

    async def look(taken):
        return {difference for number, difference in culprits.items() if number not in taken}

    chosen = await Chooser(words, await look([]), look).chosen()
    assert chosen == {number: {difference} for number, difference in culprits.items()}


async def test_culprits_that_words_give_away_take_one_look():
    start, looks = {Difference(number, str(number)) for number in range(5)}, []

    async def look(taken):
        looks.append(taken)
        return {difference for difference in start if difference.key not in taken}

    assert list(await Chooser({n: {str(n)} for n in range(200)}, start, look).chosen()) == [0, 1, 2, 3, 4]
    assert len(looks) == 1


@pytest.fixture
def approval(tmp_path):
    write_files(project := tmp_path / "app", {"a.css": "a{top:1px}\n" * 9, "design/approved/home.html": "<p>"})
    return project, [project / "design/approved/home.html"]


@pytest.mark.parametrize("state", ["no repository", "no commit", "dirty", "clean"])
def test_the_source_is_known_as_it_was_when_approved(approval, state):
    project, pages = approval
    if state == "no commit":
        git(project, "init", "-q")
    elif state != "no repository":
        commit_all(project)
    if state == "dirty":
        write_files(project, {"a.css": "a{top:2px}\n"})
    approved = (project / "a.css").read_bytes()
    keep_sources(project, pages)
    write_files(project, {"a.css": "a{top:3px}\n"})
    assert sources_since(project, pages) == [{"a.css": approved}]
    commit_all(project)
    (project / "a.css").write_text("a{top:4px}\n")
    index = (project / ".git/index").read_bytes()
    assert sources_since(project, pages) == [{"a.css": approved}]
    assert (project / ".git/index").read_bytes() == index


def test_with_no_record_the_approvals_commit_is_asked_and_a_moved_file_is_followed(approval):
    project, pages = approval
    commit_all(project)
    approved = (project / "a.css").rename(project / "b.css").read_bytes()
    write_files(project, {"b.css": approved + b"b{top:0}\n"})
    commit_all(project)
    assert sources_since(project, pages)[0] == {"b.css": approved}


PAGE = """<!doctype html><html lang="en"><title>Trains</title><link rel="stylesheet" href="/site.css">
<main class="card«¦ tight»"><h1>Trains</h1><a class="book" href="#a" onclick="{1}">{0}</a>
<input aria-label="Name">{2}</main>"""
CSS = """body { margin: 0; font: 16px/24px sans-serif; }
.card { padding: «2rem¦1.25rem»; }
.tight { max-width: 300px; }
.book { color: #fff; background: #123a7f; }
.book:hover { background: «#9ab¦#7f1212»; }
input:focus { outline: 2px solid «teal¦red»; }
@media (prefers-color-scheme: dark) { body { background: «#111¦#444»; color: #eee; } }
"""


@pytest.fixture
def approved(cli):
    async def approve(project):
        (await cli("approve", cwd=project)).check_returncode()

    return approve


async def test_drift_comes_back_in_every_state_and_deliberate_changes_stay(make_site, ui_implement, approved):
    files = {"index.html": PAGE.format("Book", "go(1)", ""), "site.css": CSS + ".other { padding: 1px; }\n"}
    await approved(project := make_site(side(files, 1), allow=["*.css", "/*.html"]))
    files = {
        "index.html": PAGE.format("Book now", "go(2)", '<p class="new">New</p>'),
        "site.css": CSS + ".other { padding: 9px; }\n.new { padding: 8px; color: teal; }\n",
    }
    write_files(project, side(files, 2))
    commit_all(project)
    result = await ui_implement(project)
    assert_restored(project, files)
    assert [(edit["source"], edit["property"], edit["was"], edit["now"]) for edit in result["edits"]] == [
        ("index.html:2", "class", "tight", None),
        ("site.css:2", "padding", "1.25rem", "2rem"),
        ("site.css:5", "background", "#7f1212", "#9ab"),
        ("site.css:6", "outline", "2px solid red", "2px solid teal"),
        ("site.css:7", "background", "#444", "#111"),
    ]
    assert all(edit["closes"] for edit in result["edits"])


async def test_a_state_that_the_approval_lacks_may_be_lost_and_a_clone_needs_no_record(
    make_site, ui_implement, approved
):
    page = side({"": PAGE}, 1)[""].format("Book", "", '<a href="/other.html">More</a>')
    css = ".book { color: #fff; background: #123a7f; }\n«¦.book:hover { background: #7f1212; }\n»"
    files = {"index.html": page, "other.html": page.replace("Book", "Buy"), "site.css": css}
    await approved(origin := make_site(side(files, 1)))
    commit_all(origin)
    write_files(origin, side(files, 2))
    commit_all(origin)
    git(origin.parent, "clone", "-q", origin.name, "clone")
    result = await ui_implement(origin.with_name("clone"))
    assert (result["score_before"], result["match_score"]) == (95, 100)
    assert_restored(origin.with_name("clone"), files)


@pytest.mark.parametrize("is_harmful", [False, True])
async def test_restored_styles_answer_only_for_what_they_do_to_another_page(
    make_site, ui_implement, approved, is_harmful
):
    page = side({"": PAGE}, 1)[""].format("Book", "", '<a href="/other.html">More</a>')
    other = page.replace("<main", "<main style='height: 0; overflow: hidden'" if is_harmful else "<main")
    files = {
        "index.html": page,
        "other.html": other + BANNER * (not is_harmful),
        "site.css": ".card { background: #eef; padding-bottom: «1px¦200px»; }\n",
    }
    targets = [{"name": "home", "viewport_width": 800}]
    await approved(project := make_site(side(files, 1), targets=targets, serve=showing_banner(1, 99)))
    write_files(project, side(files, 2))
    warnings = " ".join((await ui_implement(project))["warnings"])
    assert (project / "site.css").read_text() == side(files, 1 + is_harmful)["site.css"], warnings
    assert ("no longer shows" in warnings) == is_harmful


async def test_a_lost_class_that_only_set_a_variable_is_drift(make_site, ui_review, approved):
    page = '<!doctype html><link rel="stylesheet" href="/site.css"><a href="#a" class="ring« teal¦»">Book</a>'
    css = ".ring:focus { box-shadow: 0 0 0 3px var(--ring, red); }\n«.teal:focus { --ring: teal; }¦»"
    await approved(project := make_site(side(files := {"index.html": page, "site.css": css}, 1)))
    write_files(project, side(files, 2))
    assert [finding["want"] for finding in (await ui_review(project, a11y=False))["findings"]] == ["teal"]


WORKSPACE = {
    ".gitignore": "node_modules\n.vite\n",
    "package.json": '{"workspaces": ["apps/*", "packages/*"]}',
    "packages/ui/package.json": '{"name": "@repo/ui"}',
    "packages/ui/globals.css": '@import "tailwindcss" source(none);\n@source "../../apps/web/main.jsx";\n'
    '@source "Note.jsx";\nbody { @apply bg-white; }\n',
    "packages/ui/Note.jsx": "export const Note = ({ children }) => (\n"
    '  <p className="inline-block «text-2xl¦text-xs» text-gray-700">{children}</p>\n);\n',
    "packages/unused/package.json": '{"name": "@repo/unused"}',
    "packages/unused/globals.css": "",
    "apps/web/package.json": '{"scripts": {"dev": "vite"}, "dependencies": {"vite": "*", "@repo/ui": "*"}}',
    "apps/web/index.html": MOUNT.format("jsx"),
    "apps/web/vite.config.js": vite_config('import tailwind from "@tailwindcss/vite";', "tailwind()"),
    "apps/web/main.jsx": """import React from "react";
import { createRoot } from "react-dom/client";
import "@repo/ui/globals.css";
import { Note } from "@repo/ui/Note.jsx";
globalThis.React = React;
createRoot(document.getElementById("app")).render(<main className="p-8">
  <h1 className="font-bold «text-blue-700¦text-red-600»">Night market</h1><Note>Stalls open at dusk.</Note>
</main>);
""",
}


@pytest.mark.parametrize(("start", "prefix"), [(".", ""), ("apps/web", "../../")])
def test_the_packages_that_an_app_uses_are_editable_with_no_config(tmp_path, start, prefix):
    write_files(tmp_path, WORKSPACE)
    commit_all(tmp_path)
    for name in ("ui", "unused"):
        (tmp_path / "node_modules/@repo").mkdir(parents=True, exist_ok=True)
        (tmp_path / "node_modules/@repo" / name).symlink_to(f"../../packages/{name}")
    config = recognise(tmp_path / start).config
    paths = ["ui/globals.css", "ui/src/Button.tsx", "ui/dist/ui.css", "ui/api/a.tsx", "unused/globals.css"]
    actions = [judge_path(f"{prefix}packages/{path}", config).action for path in paths]
    assert actions == ["allow", "allow", "deny", "deny", "deny"]


async def test_findings_name_the_lines_of_a_workspaces_package(tmp_path, ui_review, approved):
    root = tmp_path.resolve()
    write_files(root, side(WORKSPACE, 1) | {"apps/web/trueup.yaml": f"serve: {{cmd: {json.dumps(VITE_SERVER)}}}"})
    commit_all(root)
    homes = {"react": "", "react-dom": "", "@tailwindcss/vite": "apps/web", "tailwindcss": "packages/ui"}
    links = {root / home / "node_modules" / name: ROOT / "node_modules" / name for name, home in homes.items()}
    for link, package in (links | {root / "apps/web/node_modules/@repo/ui": "../../../../packages/ui"}).items():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(package)
    await approved(app := root / "apps/web")
    write_files(root, side(WORKSPACE, 2))
    found = places(await ui_review(app, a11y=False))
    assert {("font-size", "../../packages/ui/Note.jsx:2"), ("color", "main.jsx:7")} <= found
    assert {source for _, source in found} == {"../../packages/ui/Note.jsx:2", "main.jsx:7"}
