"""Pages behind a login, with the secrets kept out of all that is written."""

import json
from pathlib import Path

import pytest

from support import QUIRKY_SERVER
from trueup import Target, TrueupError

pytestmark = pytest.mark.anyio

PASSWORD, TOKEN = "correct horse & staple", "tok_0123456789abcdefghijklmnopqrstuvwxyz_0123456789"
FILES = {
    "login.html": f"""<form><input name="who"><input type="password" name="word"><button>Enter</button></form><script>
      document.forms[0].onsubmit = (event) => {{
        event.preventDefault();
        if (event.target.word.value !== "{PASSWORD}") return;
        document.cookie = "sid={TOKEN}";
        localStorage.name = event.target.who.value;
        sessionStorage.word = event.target.word.value;
        location = "index.html";
      }}</script>""",
    "index.html": """<h1 id="hello"></h1><p id="key" style="color: #ccc"></p><a id="out"></a><script>
      if (!document.cookie) location.replace("login.html");
      hello.append(`Hello ${localStorage.name}`);
      key.append(document.cookie, sessionStorage.word ?? "");
      out.href = `/out/${document.cookie}`;
      console.error("Logged in with", document.cookie, sessionStorage.word);
      fetch(`/api/${document.cookie}?word=${encodeURIComponent(sessionStorage.word)}`);
    </script>""",
}
STEPS = [
    {"action": "fill", "selector": "[name=who]", "value": "Zoë"},
    {"action": "fill", "selector": "[name=word]", "value": "${SHOP_PASSWORD}"},
    {"action": "click", "selector": "button"},
    {"action": "wait_for", "selector": "#hello", "timeout_ms": 1500},
]
STATE = {
    "cookies": [{"name": "sid", "value": TOKEN, "domain": "127.0.0.1", "path": "/", "expires": -1}],
    "origins": [{"origin": "http://127.0.0.1:9", "localStorage": [{"name": "name", "value": "Zoë"}]}],
}


async def test_steps_log_in_once_and_no_secret_is_written(make_site, ui_review, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", PASSWORD)
    targets = [{"name": "one"}, {"name": "two", "viewport_width": 400}, {"name": "guest", "logged_in": False}]
    agent = {"cmd": "cat"}  # its critique is its prompt
    site = make_site(FILES, login={"route": "/login.html", "steps": STEPS}, targets=targets, agent=agent)
    result = await ui_review(site, worker="command")
    assert (result["targets"], [each["target"] for each in result["failed"]]) == (["one", "two"], ["guest"])
    written = (
        json.dumps(result, ensure_ascii=False)
        + Path(result["details"]).read_text()
        + Path(result["report"]).read_text()
    )
    assert "Logged in with sid=••• •••" in written
    assert "You are reviewing" in written
    assert not [secret for secret in (TOKEN[:12], "horse") if secret in written]


async def test_a_token_in_indexeddb_is_a_secret_in_what_the_server_prints_too(make_site, ui_review):
    login = f"""<script>
      const opening = indexedDB.open("auth");
      opening.onupgradeneeded = () => opening.result.createObjectStore("users").put({{ accessToken: "{TOKEN}" }}, 1);
      opening.onsuccess = () => (document.body.innerHTML = "<h1>In</h1>");
    </script><body>"""
    steps = [{"action": "wait_for", "selector": "h1"}]
    files = {"login.html": login, "index.html": "<script>location = '/crash'</script>"}
    serve = {"cmd": f"{QUIRKY_SERVER}; cat login.html; exit 1"}
    with pytest.raises(TrueupError, match='accessToken: "•••"'):
        await ui_review(make_site(files, login={"route": "/login.html", "steps": steps}, serve=serve, viewports=[800]))


async def test_a_saved_state_follows_the_app_to_its_port(make_site, served):
    state = b"\xef\xbb\xbf" + json.dumps(STATE, indent=1, ensure_ascii=False).replace("\n", "\r\n").encode()
    site = make_site(FILES | {"my auth/état.json": state}, login={"storage_state": "my auth\\état.json"})
    async with served(site) as (app, _), app.open(Target()) as page:
        assert await page.evaluate("[hello.innerText, key.innerText]") == ["Hello Zoë", "sid=" + "•" * len(TOKEN)]


@pytest.mark.parametrize(
    ("login", "password", "cause"),
    [
        ({"route": "/login.html", "steps": STEPS}, "wrong password", "the step 'wait_for #hello' failed"),
        ({"route": "/login.html", "steps": STEPS}, None, "uses ${SHOP_PASSWORD}, but no such variable"),
        ({"storage_state": "index.html"}, None, "index.html:1: Expecting value. Save one with"),
    ],
)
async def test_a_login_that_fails_says_why(make_site, ui_review, monkeypatch, login, password, cause):
    if password:
        monkeypatch.setenv("SHOP_PASSWORD", password)
    result = await ui_review(make_site(FILES, login=login, viewports=[800, 400]))
    assert result["status"] == "failed"
    assert [cause in warning for warning in result["warnings"]] == [True]
