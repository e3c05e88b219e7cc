"""What shows in place of a page is reported, and never scored."""

import json
import os
from pathlib import Path

import anyio
import pytest

from support import DRIFTED, QUIRKY_SERVER, STATIC_SERVER, VITE_SERVER, free_port
from trueup import TrueupError
from trueup_web._browser.network import Refusal
from trueup_web._capture.error_pages import PageSignals, wrong_page_reason
from trueup_web._capture.failed_requests import is_needed

pytestmark = pytest.mark.anyio


async def test_each_is_named_and_the_other_targets_stand(make_site, ui_review):
    files = DRIFTED | {
        "blank.html": '<div id="root"></div><script>throw new Error("No API key")</script>',
        "soft.html": "<title>Shop</title><h1>404 - Page not found</h1>",
        "private.html": "<script>location.replace('/login.html?next=private')</script>",
        "login.html": '<input type="password">',
    }
    routes = ["/absent", "/blank.html", "/", "/soft.html", "/private.html", "/login.html"]
    site = make_site(files, matrix={"routes": routes, "each": {"design_ref": "design.html"}})
    result = await ui_review(site)
    assert "html-has-lang" in json.dumps(result["a11y"]["blank-800"])
    assert (result["status"], list(result["scores"])) == ("ok", ["home-800", "login-800"])
    causes = [
        "answered HTTP 404",
        "blank. Its first error: No API key",
        "no page at /soft.html",
        "a login page, /login",
    ]
    for cause, failure in zip(causes, result["failed"], strict=True):
        assert cause in failure["reason"]
        assert failure["reason"] in result["warnings"]
        assert Path(failure["shot"]).is_file()


async def test_a_page_that_lacks_its_styles_or_data_is_shown_but_not_scored(make_site, ui_review):
    pages = {
        "styles": '<link rel="stylesheet" href="gone.css"><h1>Shop</h1>',
        "fallback": '<link rel="stylesheet" href="design.html"><h1>Shop</h1>',
        "data": "<h1>Shop</h1><script>fetch('/orders')</script>",
        "counted": "<h1>Shop</h1><script>fetch('/api/analytics', { method: 'POST' })</script>",
        "colour": '<body style="background: linear-gradient(teal, gold)">',
    }
    matrix = {"routes": [f"/{name}.html" for name in pages], "each": {"design_ref": "design.html"}}
    files = DRIFTED | {f"{name}.html": f"<!doctype html>{html}" for name, html in pages.items()}
    result = await ui_review(make_site(files, matrix=matrix), a11y=False)
    assert list(result["scores"]) == ["counted-800", "colour-800"]
    causes = ["stylesheet /gone.css did not load (HTTP 404)", "the answer was a page", "data at /orders did not load"]
    for cause, failure in zip(causes, result["failed"], strict=True):
        assert cause in failure["reason"]
        assert Path(failure["shot"]).is_file()


@pytest.mark.parametrize(
    ("method", "url", "kind", "why", "expected"),
    [
        ("GET", "https://cdn.example/bootstrap.css", "stylesheet", "net::ERR_FAILED", True),
        ("GET", "https://fonts.example/css2", "stylesheet", "net::ERR_FAILED", False),
        ("GET", "http://localhost:8000/orders", "xhr", "net::ERR_CONNECTION_REFUSED", True),
        ("GET", "https://api.example/orders", "fetch", "HTTP 503", True),
        ("POST", "http://localhost/graphql", "fetch", "HTTP 500", True),
        ("GET", "http://localhost/api/me", "fetch", "HTTP 401", False),
        ("POST", "https://stats.example/api/event", "fetch", "net::ERR_FAILED", False),
        ("GET", "http://localhost/main.1a.hot-update.json", "fetch", "HTTP 404", False),
    ],
)
def test_which_failed_requests_count(method, url, kind, why, expected):
    assert is_needed(url, Refusal(kind, why, method, is_prefetch=False), lambda _: False) == expected


async def test_the_overlay_of_a_real_vite(make_site, ui_review):
    files = {
        "index.html": '<h1>Shop</h1><script type="module" src="/main.js"></script>',
        "main.js": 'import "./gone.js"',
    }
    result = await ui_review(make_site(files, serve={"cmd": VITE_SERVER}))
    assert (result["status"], result["shots"]) == ("failed", [])
    assert "the dev server shows an error" in result["failed"][0]["reason"]
    assert "gone.js" in result["failed"][0]["reason"]


async def test_a_route_that_kills_the_server_loses_nothing_before_it(make_site, ui_review):
    matrix = {"routes": ["/?1", "/?2", "/crash?delay=3"]}
    result = await ui_review(make_site(DRIFTED, serve={"cmd": QUIRKY_SERVER}, matrix=matrix), a11y=False)
    assert result["targets"] == ["1-800", "2-800"]
    assert [each["target"] for each in result["failed"]] == ["crash-delay-3-800"]


async def test_ui_implement_goes_on_without_a_target_that_fails(make_site, ui_implement):
    serve = {"cmd": STATIC_SERVER, "ready_timeout": 86_400}  # a first route that is absent does not keep it waiting
    site = make_site(DRIFTED, serve=serve, matrix={"routes": ["/absent", "/"], "each": {"design_ref": "design.html"}})
    with anyio.fail_after(300):
        result = await ui_implement(site)
    assert (result["targets"], result["match_score"]) == (["home-800"], 100)
    assert "HTTP 404" in result["warnings"][0]


async def test_a_running_app_needs_no_project_and_no_git(stranger, ui_review, monkeypatch, tmp_path):
    (programs := tmp_path / "bin").mkdir()
    for file in (file for folder in os.get_exec_path() for file in Path(folder).glob("*")):
        if file.name != "git" and not (programs / file.name).is_symlink():
            (programs / file.name).symlink_to(file)
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.chdir(tmp_path)
    result = await ui_review(None, url=f"{stranger.url}/shop?page=2".removeprefix("http://"))
    assert result["targets"] == ["w1440", "w768", "w390"]
    assert "html-has-lang" in json.dumps(result["a11y"])
    assert set(stranger.asked) - {"/favicon.ico"} == {"/shop?page=2"}
    assert [entry.name for entry in tmp_path.iterdir()] == ["bin"]


async def test_an_address_where_nothing_runs(ui_review):
    result = await ui_review(None, url=f"http://127.0.0.1:{free_port()}")
    assert result["status"] == "failed"
    assert len(result["warnings"]) == 1
    assert "Nothing answers at" in result["warnings"][0]
    with pytest.raises(TrueupError, match="is not an address"):
        await ui_review(None, url="ftp://127.0.0.1")


@pytest.mark.parametrize(
    ("asked", "landed", "seen", "cause"),
    [
        ("/", "/", {"headlines": ["How to fix a 404 not found error"]}, None),
        ("/", "/", {"headlines": ["Not Found | Shop"]}, "no page"),
        ("/x", "/x", {"headlines": ["404: This page could not be found."]}, "no page"),
        ("/404.html", "/404.html", {"headlines": ["404"]}, None),
        ("/404", "/404", {"status": 404}, None),
        ("/404", "/404", {"status": 500}, "server's log"),
        ("/admin", "/admin", {"status": 401}, "Set 'login'"),
        ("/", "/en/", {}, None),
        ("/", "/authors", {}, None),
        ("/", "/#/sign-in", {}, "login page"),
        ("/app", "/enter", {"asks_password": True}, "login page"),
        ("/account", "/account/password", {"asks_password": True}, None),
        ("/login", "/auth/login", {"asks_password": True}, None),
        ("/", "/", {"ended": "http://app/login"}, None),
        ("/app", "/login", {"ended": "http://app/app"}, None),
    ],
)
def test_what_counts(asked, landed, seen, cause):
    usual = {"status": 200, "overlay": None, "headlines": [], "asks_password": False, "is_blank": False, "errors": []}
    places = {"asked": f"http://app{asked}", "landed": f"http://app{landed}", "ended": f"http://app{landed}"}
    reason = wrong_page_reason(PageSignals(**usual | places | seen, has_login=False))
    assert cause in reason if cause else reason is None
