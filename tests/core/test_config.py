import codecs
import random

import attrs
import pytest
import yaml

from support import SECTIONS
from trueup import Config, Device, Serve, Step, Target, TrueupError
from trueup._config.reader import ConfigFile
from trueup_runs._plan.clock import TimeZone

FULL = """\
model: some-model
platform: ionic
allow:
  - "src/**/*.css"
  - thème/café.css
deny: ["**/api/**"]
ambiguous:
  - src/main.tsx
serve:
  cmd: npm run dev
  url: http://localhost:5173
  ready_timeout: 45
  reload_cmd: npm run build
viewports: [1440, 390]
devices:
  phone: {name: iPhone 13}
  sim: {udid: 0123-AB}
  wide:
    width: 1600
    height: 900
    device_scale_factor: 1.5
    is_mobile: true
    has_touch: yes
    user_agent: Robot/1.0
targets:
  - name: home
    route: /
    device: wide
    design_ref: ./design/home.html
    theme: dark
    theme_attr: class
    theme_selector: body
    rtl: true
    color_scheme: dark
    forced_colors: active
    media: print
    reduce_motion: false
    full_page: true
    local_storage: {cart: "[]", seen: no, zip: 01234}
    pre_steps:
      - {action: set_attribute, selector: "#menu", attr: open, value: 1, timeout_ms: 200}
      - {action: wait_for, selector: nav, state: hidden}
  - viewport_width: 320
"""
EXPECTED = Config(
    model="some-model",
    platform="ionic",
    allow=("src/**/*.css", "thème/café.css"),
    deny=("**/api/**",),
    ambiguous=("src/main.tsx",),
    serve=Serve(cmd="npm run dev", url="http://localhost:5173", ready_timeout=45, reload_cmd="npm run build"),
    viewports=(1440, 390),
    devices={
        "phone": Device(name="iPhone 13"),
        "sim": Device(udid="0123-AB"),
        "wide": Device(
            width=1600, height=900, device_scale_factor=1.5, is_mobile=True, has_touch=True, user_agent="Robot/1.0"
        ),
    },
    targets=(
        Target(
            name="home",
            route="/",
            device="wide",
            design_ref="./design/home.html",
            theme="dark",
            theme_attr="class",
            theme_selector="body",
            rtl=True,
            color_scheme="dark",
            forced_colors="active",
            media="print",
            reduce_motion=False,
            full_page=True,
            local_storage={"cart": "[]", "seen": "no", "zip": "01234"},
            pre_steps=(
                Step(action="set_attribute", selector="#menu", attr="open", value="1", timeout_ms=200),
                Step(action="wait_for", selector="nav", state="hidden"),
            ),
        ),
        Target(viewport_width=320),
    ),
)


@pytest.fixture
def read(tmp_path, notes):
    def read(content, name="trueup.yaml"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return ConfigFile(tmp_path / name).read(notes.append, SECTIONS)

    return read


@pytest.mark.parametrize("name", ConfigFile.NAMES)
def test_every_key_is_read(read, notes, name):
    assert read(FULL, name) == EXPECTED
    assert notes == []


SAVED = {
    "crlf": FULL.replace("\n", "\r\n"),
    "cr": FULL.replace("\n", "\r"),
    "bom": codecs.BOM_UTF8 + FULL.encode(),
    "utf-16": FULL.encode("utf-16"),
    "cp1252": FULL.encode("cp1252"),
    "document marks": f"---\n{FULL}...\n",
    "numbers as text": FULL.replace("1440", '"1440"').replace("1600", "1600px").replace("900", "900.0"),
    "capitals": FULL.replace("ionic", "Ionic").replace("serve:", "Serve:").replace("print", "PRINT"),
    "hyphens": FULL.replace("ready_timeout", "ready-timeout").replace("wait_for", "wait-for"),
    "one glob": FULL.replace('["**/api/**"]', '"**/api/**"'),
    "no scheme": FULL.replace("http://", ""),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_means_the_same_however_it_was_saved(read, form):
    assert read(SAVED[form]) == EXPECTED


def test_empty_values_take_their_defaults(read):
    assert read("platform:\nallow:\nserve:\n  cmd: ~\ntargets: []\n") == read("# nothing\n") == Config()


def test_anchors_and_merges(read):
    config = read("targets:\n  - &first {name: a, route: /x, rtl: true}\n  - {<<: *first, name: b}\n")
    assert config.targets[1] == Target(name="b", route="/x", rtl=True)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("model: m\nalow: [a]\n", 2, "Unknown key 'alow'. Did you mean 'allow'?"),
        ("serve:\n  cmd: x\n  readyTimeout: 3\n", 3, "Did you mean 'ready_timeout'?"),
        ("targets:\n  - name: a\n  - name: b\n    desing_ref: x\n", 4, "Did you mean 'design_ref'?"),
        ("targets:\n  - pre_steps:\n    - action: clik\n", 3, "Did you mean 'click'?"),
        ("targets:\n  - pre_steps:\n    - selector: a\n", 3, "'action' is missing"),
        ("targets:\n  - color_scheme: sepia\n", 2, "Use one of: dark, light, no-preference."),
        ("devices:\n  phone: {name: x}\ntargets:\n  - name: a\n    device: phome\n", 5, "Did you mean 'phone'?"),
        ("targets:\n  - name: a\n  - route: /\n    name: a\n", 4, "Two targets are named 'a'"),
        ("devices:\n  a:\n    width: 300\n", 3, "both 'width' and 'height'"),
        ("devices:\n  a:\n    width: 300\n    height: 0\n", 4, "1 to 10000 pixels"),
        ("model: m\ncmd: npm start\n", 2, "It belongs under 'serve'."),
        ("serve:\n  cmd: x\n  allow: [a]\n", 3, "It belongs at the top level."),
        ("model: m\nzzz: 1\n", 2, "Use one of: agent, allow,"),
        ("serve:\n  cmd: x\n  ready_timeout: soon\n", 3, "Expected a number"),
        ("serve:\n  cmd: x\n  ready_timeout: 1,5\n", 3, "Expected a number"),
        ("serve:\n  cmd: x\n  ready_timeout: -1\n", 3, "must be above 0"),
        ("serve:\n  cmd: x\n  url: http://localhost:port\n", 3, "is not an address"),
        ("model: m\nserve: npm run dev\n", 2, "Expected 'key: value' lines"),
        ("viewports:\n  - 800\n  - 390.5\n", 3, "whole number"),
        ("targets:\n  - rtl: maybe\n", 2, "true or false"),
        ("targets:\n  - theme_selector: [data-app]\n", 2, "quotes"),
        ("targets:\n  - name: a\n    theme_selector: #app\n", 3, "quotes"),
        ("allow:\n  - a\n  - **/*.css\n", 3, "needs quotes"),
        ("allow:\n  - src/**\n  - !src/legacy/**\n", 3, "needs quotes"),
        ("model: m\ndeny: api/**, server/**\n", 2, "one glob"),
        ("model: m\ndeny:\n  - “api/**”\n", 2, "curly quotes"),
        ("deny: [a]\nmodel: m\ndeny: [b]\n", 3, "given twice"),
        ("deny: [a]\nmodel: m\nDeny: [b]\n", 3, "given twice"),
        ("serve:\n\tcmd: x\n", 2, "tab"),
        ("model:\u00a0m\nplatform: web\n", 1, "no-break space"),
        ("serve:\n\u00a0\u00a0cmd: x\n", 2, "no-break space"),
        ("```yaml\nmodel: m\n```\n", 1, "``` lines"),
        ("model: m\nallow: [a\ndeny: [b]\n", 3, "from line 2"),
        ("model: m\n\nplatform: \x00\n", 3, "plain text"),
        ("- a\n", 1, "Expected 'key: value' lines"),
        ("model: m\nversion: 2\nfuture: 1\n", 2, "Upgrade trueup"),
        ("Version: 2\n", 1, "Upgrade trueup"),
        ("allow: &a [*a]\n", 1, "nests without end"),
    ],
)
def test_a_fault_is_reported_with_its_line(read, text, line, words):
    with pytest.raises(TrueupError) as raised:
        read(text)
    assert str(raised.value).startswith(f"trueup.yaml:{line}: ")
    assert words in str(raised.value)


def test_all_faults_are_reported_at_once_in_order(read):
    with pytest.raises(TrueupError) as raised:
        read("viewports: [wide]\nalow: [a]\nserve:\n  ulr: x\ntargets:\n  - rtl: 7\n")
    assert [line.split(":")[1] for line in str(raised.value).splitlines()] == ["1", "2", "4", "6"]


def test_what_agy_ui_mcp_passes_over_is_a_warning_in_its_file(read, notes):
    text = "owner: me\nmodel: a\nmodel: b\nmodels: [c]\ntargets:\n  - {name: a, device: tv}\n  - {name: a}\n"
    config = read(text, ".agy-ui-scope")
    assert (config.model, len(config.targets)) == ("b", 2)
    assert sorted(note.split(":")[1] for note in notes) == ["1", "3", "4", "6", "7"]


def test_a_misspelt_deny_is_never_passed_over(read):
    with pytest.raises(TrueupError, match=r"\.agy-ui-scope:2: .* Did you mean 'deny'"):
        read("allow: ['**']\ndenny: [api/**]\n", ".agy-ui-scope")


def test_our_own_file_comes_first(tmp_path):
    assert ConfigFile.of(tmp_path) is None
    for name in (".agy-ui-scope", "trueup.yml", "trueup.yaml"):
        (tmp_path / name).touch()
        assert ConfigFile.of(tmp_path).path == tmp_path / name


def test_huge_files_are_refused(read):
    with pytest.raises(TrueupError, match="over 1 MiB"):
        read("#" * (2 << 20))
    laughs = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 12))
    with pytest.raises(TrueupError, match="expand too far"):
        read(laughs)


def test_a_config_survives_being_written_out_and_read(read):
    assert read(yaml.safe_dump(attrs.asdict(EXPECTED))) == EXPECTED


def test_a_damaged_file_is_read_or_refused_with_a_line_of_its_own(read):
    chance, refused = random.Random(1), 0
    for _ in range(200):
        text = FULL
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            scrap = chance.choice([*":-[]{}#&*!|>'\"\t\n ", "", "~", "<<: ", "? ", "1e999", "!!int "])
            text = text[:at] + scrap + text[at + chance.choice([0, 1, 9]) :]
        try:
            read(text)
        except TrueupError as error:
            refused += 1
            name, line, _ = str(error).split(":", 2)
            assert name == "trueup.yaml"
            assert 1 <= int(line) <= text.count("\n") + 1
    assert 50 < refused < 200


def test_a_time_zone_is_read_in_any_case_and_a_wrong_one_is_refused_with_its_line(read):
    assert read("timezone: asia/TOKYO").section(TimeZone) == "Asia/Tokyo"
    with pytest.raises(TrueupError, match=r"^trueup.yaml:2: 'Mars' is no time zone that this machine knows"):
        read("allow: a.css\ntimezone: Mars")
    with pytest.raises(TrueupError, match=r"^trueup.yaml:2: Unknown key 'timezone'. It belongs at the top level"):
        read("serve:\n  timezone: UTC")
