"""Flutter web. Flet's client is a real build. What compiles, and a painter that is always slow, are stand-ins."""

import os
import sys

import pytest
from PIL import Image

from support import PYTHON, ROOT, commit_all, free_port, write_files
from trueup import Config, Run, Serve, Target, TrueupError
from trueup_web._server.dev_server import started

pytestmark = pytest.mark.anyio

# As Flutter does, it starts behind a splash, and paints in a worker.
BOOTSTRAP = """
const slow = (ms) => new Worker(URL.createObjectURL(new Blob([`onmessage = () => setTimeout(postMessage, ${ms}, 0)`])));
const [engine, painter] = [slow(100), slow(PAINTING)];
engine.postMessage("start");
engine.onmessage = () => {
  document.body.innerHTML = "<flutter-view><canvas></canvas></flutter-view>";
  const pen = document.querySelector("canvas").getContext("2d");
  painter.onmessage = () => Object.assign(pen, { fillStyle: "#COLOUR" }).fillRect(20, 40, 200, 48);
  painter.postMessage({ l: "renderPictures" });
  dispatchEvent(new Event("flutter-first-frame"));
};
"""
FLUTTER = f"""#!{sys.executable}
import functools, http.server, os, pathlib, re, sys, threading, time, tty

def build():
    colour = re.search(r"0xFF(\\w+)", pathlib.Path("lib/main.dart").read_text())[1]
    (out / "flutter_bootstrap.js").write_text({BOOTSTRAP.replace("PAINTING", "0")!r}.replace("COLOUR", colour))

(out := pathlib.Path("build/web")).mkdir(parents=True, exist_ok=True)
(out / "index.html").write_text(pathlib.Path("web/index.html").read_text())
if sys.argv[1:] == ["build", "web", "--no-web-resources-cdn"]:
    sys.exit(build())
device = {{"run -d web-server": "Web Server", "run -d chrome": "Chrome"}}[" ".join(sys.argv[1:4])]
port = int(sys.argv[5]) if sys.argv[4:5] == ["--web-port"] else 0
print(f"Launching lib/main.dart on {{device}} in debug mode...")
# As with the real one, the port serves the page all the while that the app is compiled.
files = functools.partial(http.server.SimpleHTTPRequestHandler, directory="build/web")
server = http.server.ThreadingHTTPServer(("127.0.0.1", port), files)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(f"Waiting for connection from debug service on {{device}}...")
time.sleep(float(os.environ.get("COMPILE_SECONDS", 0)))
build()
if device == "Web Server":
    print(f"lib/main.dart is being served at http://localhost:{{server.server_port}}")
print("Flutter run key commands.")
if not os.isatty(0):
    threading.Event().wait()
tty.setcbreak(0)
while sys.stdin.read(1) == "R":
    build()
    print("Recompile complete. Page requires refresh.")
"""
APP = {
    "pubspec.yaml": "dependencies:\n  flutter:\n    sdk: flutter\n",
    "lib/main.dart": "const accent = Color(0xFFDC2626);\n",
    "web/index.html": '<body style="margin: 0">Loading<script src="flutter_bootstrap.js" async></script>',
    "design/home.html": '<body style="margin: 0"><p style="margin: 40px 20px; '
    'width: 200px; height: 48px; background: #2563eb">',
}
ANDROID = "Mozilla/5.0 (Linux; Android 14; Pixel 7) AppleWebKit/537.36 Chrome/140.0.0.0 Mobile Safari/537.36"
CONFIG = """
platform: flutter-web
allow: [lib/**]
viewports: [400]
agent: { cmd: "grep -q 'want.*#2563eb' && perl -pi -e s/DC2626/2563EB/ lib/main.dart" }
"""


@pytest.fixture
def _flutter(tmp_path, monkeypatch):
    write_files(tmp_path, {"bin/flutter": FLUTTER})
    (tmp_path / "bin/flutter").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)


@pytest.mark.usefixtures("_flutter")
@pytest.mark.parametrize("serve", ["", "serve: { cmd: flutter run -d web-server }"], ids=["build", "run"])
async def test_a_canvas_is_measured_and_compiled_again(tmp_path, ui_implement, serve):
    write_files(app := tmp_path.resolve() / "app", APP | {"trueup.yaml": CONFIG + serve})
    commit_all(app)
    result = await ui_implement(app, worker="command", max_iters=1)
    assert (result["score_before"] < 90, result["match_score"]) == (True, 100), result["warnings"]
    assert [warning.partition(",")[0] for warning in result["warnings"]] == ["Flutter draws on a canvas"]
    assert not (app / "build").exists()


@pytest.fixture
def start(_flutter, tmp_path):
    """`async with start(command, **serve) as server`: the dev server alone, on a port that the config names."""

    def start(command, **serve):
        write_files(tmp_path, APP | {"wrapper": 'flutter run -d web-server "$@"'})
        serve = Serve(cmd=f"{command} --web-port {(port := free_port())}", url=f"http://localhost:{port}", **serve)
        folders = dict.fromkeys(["project", "folder", "root", "evidence"], tmp_path)
        return started(Run(**folders, config=Config(serve=serve), targets=(), designs={}, progress=print, warn=print))

    return start


@pytest.mark.parametrize("command", ["flutter run -d web-server", "flutter run -d chrome", "sh wrapper"])
async def test_it_is_not_ready_until_it_has_compiled(start, tmp_path, monkeypatch, command):
    monkeypatch.setenv("COMPILE_SECONDS", "0.5")
    async with start(command) as server:
        await server.ready()
        assert (tmp_path / "build/web/flutter_bootstrap.js").exists()


async def test_a_compile_that_takes_too_long_is_named(start, monkeypatch):
    monkeypatch.setenv("COMPILE_SECONDS", "600")
    async with start("flutter run -d web-server", ready_timeout=1) as server:
        with pytest.raises(TrueupError, match=r"Flutter was still compiling\. Raise serve\.ready_timeout"):
            await server.ready()


async def test_a_real_build_is_painted_and_tells_of_its_controls_on_a_desktop_and_a_phone(make_site, ui_review):
    site = make_site(
        {"app.py": (ROOT / "tests/web/apps/flutter-web/app.py").read_text()},
        platform="flutter-web",
        serve={"cmd": f"{PYTHON} -m uvicorn app:app --port 0", "ready_timeout": 60},
        devices={"phone": {"width": 321, "height": 301, "user_agent": ANDROID}},
        targets=[{"name": "desktop", "viewport_width": 320}, {"name": "phone", "device": "phone"}],
    )
    result = await ui_review(site)
    assert result["failed"] == []
    for name, shot in zip(("desktop", "phone"), result["shots"], strict=True):
        assert Image.open(shot).convert("RGB").getpixel((30, 115)) == (0x25, 0x63, 0xEB)
        assert "aria-command-name" in [rule["id"] for rule in result["a11y"][name]]  # the button with only an icon


async def test_a_slow_painter_is_waited_for(make_site, ui_review):
    script = BOOTSTRAP.replace("COLOUR", "f00").replace("PAINTING", "1500")
    result = await ui_review(make_site({"index.html": APP["web/index.html"], "flutter_bootstrap.js": script}))
    assert Image.open(result["shots"][0]).convert("RGB").getpixel((30, 50)) == (255, 0, 0)


async def test_a_screen_with_no_text_is_not_blank(make_site, served):
    """Flutter's canvas lies in the shadow root of an element with no size, inside another."""
    page = """<flutter-view><flt-glass-pane></flt-glass-pane></flutter-view><script>
    const root = document.querySelector("flt-glass-pane").attachShadow({ mode: "open" });
    root.innerHTML = "<flt-scene><canvas style='position: absolute; background: teal'></canvas></flt-scene>";
    dispatchEvent(new Event("flutter-first-frame"))</script>"""
    async with served(make_site({"index.html": page})) as (app, _), app.open(Target()) as opened:
        assert await opened.locator("canvas").is_visible()
