import itertools

import pytest

from trueup import Change, Config
from trueup._gates.gate import decide
from trueup._gates.path_gate import judge_path
from trueup._plugins.registry import Plugins


@pytest.mark.parametrize(("deny", "ambiguous", "allow"), list(itertools.product([False, True], repeat=3)))
def test_deny_then_ambiguous_then_allow_and_otherwise_deny(deny, ambiguous, allow):
    config = Config(deny=("src/",) * deny, ambiguous=("*.css",) * ambiguous, allow=("src/a.css",) * allow)
    expected = "deny" if deny else "escalate" if ambiguous else "allow" if allow else "deny"
    assert judge_path("src/a.css", config).action == expected


@pytest.mark.parametrize(
    ("globs", "inside", "outside"),
    [
        (["*.css"], "a/b/c.css", "a.css.map"),
        (["/a.css"], "a.css", "b/a.css"),
        (["src/**/*.css"], "src/a.css", "lib/src/a.css"),
        (["./src/**"], "src/a/b", "lib/src/a"),
        (["src"], "src/a/b", "srcs/a"),
        (["src/**", "!src/old/**"], "src/a", "src/old/a"),
        (["./src/**", "!./src/old/**"], "src/a", "src/old/a"),
        (["src/**/*.{css,scss}"], "src/a/b.scss", "src/a/b.js"),
        (["{src,lib}/*.{ts,js}"], "lib/a.js", "app/a.js"),
        (["src\\api\\**"], "src/api/a", "src/a"),
        (["app/\\[id\\]/**"], "app/[id]/a", "app/i/a"),
        (["app/[id]/**"], "app/[id]/a", "app/x/a"),
        (["app/[user-id]/[[...all]]/*"], "app/[user-id]/[[...all]]/a", "app/u/a/a"),
        (["v[12].css"], "v1.css", "v3.css"),
        (["thème/**"], "the\u0300me/a", "theme/a"),
        (["the\u0300me/**"], "thème/a", "theme/a"),
    ],
)
def test_globs_mean_the_same_in_each_list(globs, inside, outside):
    def actions(**lists):
        return [judge_path(path, Config(**lists)).action for path in (inside, outside)]

    assert actions(allow=tuple(globs)) == ["allow", "deny"]
    assert actions(allow=("**",), deny=tuple(globs)) == ["deny", "allow"]
    assert actions(allow=("**",), ambiguous=tuple(globs)) == ["escalate", "allow"]


@pytest.mark.parametrize("path", ["trueup.yaml", ".agy-ui-scope", "a/trueup.yml", "node_modules/a/b.css", "../a.css"])
def test_allowing_everything_leaves_out_the_config_dependencies_and_neighbours(path):
    assert judge_path(path, Config(allow=("**", "*.css"))).action == "deny"


def test_a_glob_that_climbs_out_allows_a_neighbour():
    config = Config(allow=("../ui/**/*.css",), deny=("**/api/**",))
    actions = [judge_path(path, config).action for path in ("../ui/a.css", "../ui/api/a.css", "../b/a.css", "ui/a.css")]
    assert actions == ["allow", "deny", "deny", "deny"]


@pytest.mark.parametrize(
    ("answer", "allowed", "unlisted"),
    [
        ("None", "allow", "deny"),
        ("Verdict('allow')", "allow", "deny"),
        ("Verdict('escalate')", "escalate", "deny"),
        ("Verdict('deny')", "deny", "deny"),
        ("Verdict('perhaps')", "deny", "deny"),
        ("1 / 0", "deny", "deny"),
    ],
)
def test_the_strictest_gate_wins_and_one_that_fails_denies(install, answer, allowed, unlisted):
    install("second", f"@hookimpl\ndef trueup_gate(change):\n    return {answer}")
    hooks, config = Plugins().hooks, Config(allow=("a.css",))
    verdicts = [decide(hooks, Change(path=path, before=None, after=b""), config) for path in ("a.css", "b.css")]
    assert [verdict.action for verdict in verdicts] == [allowed, unlisted]


def test_without_a_gate_nothing_is_allowed():
    change = Change(path="a.css", before=None, after=b"")
    assert decide(Plugins([]).hooks, change, Config(allow=("**",))).action == "deny"


@pytest.mark.parametrize(
    ("path", "action"),
    [
        ("a.css", "allow"),
        ("a.SCSS", "allow"),
        ("waived.js", "allow"),
        *((path, "escalate") for path in ("a.js", "a.html", "a.svg", "a.css.ts")),
        ("api/a.js", "deny"),
    ],
)
@pytest.mark.parametrize("is_broken", [False, True])
def test_without_the_guard_only_stylesheets_may_change(install, path, action, is_broken):
    if is_broken:
        install("broken", "@hookimpl\ndef trueup_internal_guards_logic():\n    return True\nraise ImportError")
    config = Config(allow=("**",), deny=("api/**",), unguarded=("waived.js",))
    verdict = decide(Plugins().hooks, Change(path=path, before=b"1", after=b"2"), config)
    assert verdict.action == action
    assert ("install trueup-guard" in verdict.reason) == (action == "escalate")
