"""The targets of a project that lists none."""

import pytest

from support import write_files
from trueup._plugins.registry import Plugins
from trueup_runs._plan.plan import plan
from trueup_runs._plan.resolve import config_of, targets_of

STACK = """
@hookimpl
def trueup_stack(project):
    routes = tuple((project / "routes").read_text().split())
    return Stack(name="a toy", config=Config(allow=("*.css",), serve=Serve(cmd="play")), routes=routes)
"""
ROUTES = "/ /about /settings /settings/dark-mode /mobile /caf%C3%A9.html"


def png(width):
    return b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + width.to_bytes(4)


@pytest.fixture
def targets(tmp_path, install, notes):
    install("stack", STACK)

    def find(designs=(), routes=ROUTES, route=None, **how):
        write_files(tmp_path, {"routes": routes} | {f"design/{name}": each for name, each in dict(designs).items()})
        return targets_of(config_of(tmp_path, Plugins(), notes.append, **how), route)

    return find


@pytest.mark.parametrize(
    ("name", "content", "screens"),
    [
        ("home.png", png(1280), "home-1280"),
        ("home.png", png(2880), "home-1440"),
        ("home@2x.png", png(1500), "home-750"),
        ("Home.JPG", "", "home-1440"),
        ("about-mobile.png", png(1125), "about-375"),
        ("About_Tablet.html", "", "about-768"),
        ("mobile/about.html", "", "about-390"),
        ("about 1024px.webp", "", "about-1024"),
        ("desktop.html", "", "home-1440"),
        ("mobile.html", "", "mobile-1440"),
        ("settings-dark.html", "", "settings-1440-dark"),
        ("settings/DarkMode.html", "", "settings-dark-mode-1440"),
        ("cafe\u0301.html", "", "café-1440"),
        ("index.html", "@media (max-width: 40em) {}", "home-1440 home-768 home-390"),
    ],
)
def test_a_design_is_matched_by_its_name(targets, name, content, screens):
    found = targets({name: content})
    assert [each.name for each in found] == screens.split()
    assert {(each.design_ref, each.full_page) for each in found} == {(f"design/{name}", True)}
    assert {each.color_scheme for each in found} == {"dark" if screens.endswith("dark") else None}


def test_a_design_for_one_width_wins_over_one_that_adapts(targets):
    designs = {"home.html": '<link href="a.css">', "a.css": "@media (width < 40em) {}", "home-phone.html": ""}
    assert [target.design_ref[7:] for target in targets(designs)] == ["home.html", "home.html", "home-phone.html"]


def test_designs_that_are_not_used_are_named(targets, notes):
    targets(
        dict.fromkeys(["home.html", "home.jpg", "abuot.png", "404.html", "img/logo.png", "._a.png"], ""), survey=True
    )
    assert len(notes) == 2
    assert "No route matches design/404.html, design/abuot.png. " in notes[0]
    assert "same screen: home.jpg." in notes[1]


def test_designs_of_a_kind_that_is_not_read_are_named(targets, notes):
    files = dict.fromkeys(["home-1440.jfif", "home-390.avif", "home-390.psd", "about.pdf"], "")
    assert [target.design_ref for target in targets(files)] == ["design/home-1440.jfif", "design/home-390.avif"]
    assert [note.partition(". ")[0] for note in notes[1:]] == ["Not read: design/about.pdf"]


def test_a_survey_covers_every_route_at_each_viewport(targets, notes):
    found = targets({"about-mobile.html": ""}, "/ /about", survey=True)
    assert [(each.route, each.viewport_width, bool(each.design_ref)) for each in found] == [
        (route, width, (route, width) == ("/about", 390)) for route in ("/", "/about") for width in (1440, 768, 390)
    ]
    assert notes == []


def test_a_survey_is_capped_but_keeps_what_has_a_design(targets, notes):
    found = targets({"p29.html": ""}, " ".join(f"/p{number}" for number in range(30)), survey=True)
    assert (len(found), found[-1].route) == (13 * 3, "/p29")
    assert "Of 30 routes, 17 were left out" in notes[0]


def test_a_survey_of_one_route_leaves_none_out(targets, tmp_path, notes):
    targets(routes=" ".join(f"/p{number}" for number in range(30)))
    assert len(plan(tmp_path, Plugins(), notes.append, route="/p1", designs=(), survey=True).targets) == 3
    assert notes[1:] == []


@pytest.mark.parametrize(("survey", "count"), [(True, 6), (False, 1)])
def test_only_a_survey_takes_the_routes_that_were_not_approved(targets, tmp_path, notes, survey, count):
    index = """{"version": 1, "clock": "2027-01-01T00:00:00",
      "designs": [{"target": "a-1440", "route": "/a", "file": "a-1440.html"}]}"""
    targets({"approved/approved.json": index, "approved/a-1440.html": ""}, routes="/ /a")
    assert len(plan(tmp_path, Plugins(), notes.append, route=None, designs=(), survey=survey).targets) == count


@pytest.mark.parametrize("survey", [True, False])
def test_a_route_that_was_not_found_works_and_borrows_no_design(targets, survey):
    found = targets({"home.html": ""}, route="/users/7", survey=survey)
    assert [(each.route, each.design_ref) for each in found] == [("/users/7", None)] * 3


@pytest.mark.parametrize(("designs", "has_designs"), [({}, False), ({"a.png": ""}, False), ({"about.png": ""}, True)])
def test_otherwise_a_run_is_about_the_first_page(targets, designs, has_designs):
    assert [target.name for target in targets(designs, has_designs=has_designs)] == ["w1440", "w768", "w390"]


def test_a_config_keeps_its_viewports_and_its_targets(targets, tmp_path):
    (tmp_path / "trueup.yaml").write_text("serve: {cmd: mine}\nviewports: [800]")
    assert [target.name for target in targets(routes="/ /a", survey=True)] == ["home-800", "a-800"]
    (tmp_path / "trueup.yaml").write_text("targets: [{name: mine}]")
    assert [target.name for target in targets({"home.html": ""}, survey=True)] == ["mine"]
