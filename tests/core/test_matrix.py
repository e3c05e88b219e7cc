"""The shorthand for routes, devices and themes."""

import pytest

from trueup import Target, TrueupError
from trueup._config.reader import ConfigFile


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "trueup.yaml").write_text(text)
        return ConfigFile(tmp_path / "trueup.yaml").read(pytest.fail)

    return read


def test_every_cell_is_a_target_after_those_that_are_listed(read):
    config = read("""
devices: { phone: { name: iPhone 13 } }
targets: [{ name: first }]
matrix:
  routes: [/, /docs/start.html, /]
  devices: [phone, 1280px]
  themes: [Dark, sepia]
  each: { full_page: yes, mask: .ad, design_ref: "design/{route}-{device}.png" }
""")
    assert [target.name for target in config.targets[:4]] == [
        "first",
        "home-phone-Dark",
        "home-phone-sepia",
        "home-1280-Dark",
    ]
    assert (len(config.targets), config.targets[1].color_scheme, config.targets[1].device) == (9, "dark", "phone")
    assert config.targets[-1] == Target(
        name="docs-start-1280-sepia",
        route="/docs/start.html",
        viewport_width=1280,
        theme="sepia",
        full_page=True,
        mask=(".ad",),
        design_ref="design/docs-start-1280.png",
    )


def test_without_devices_it_takes_the_viewports(read):
    assert [target.name for target in read("viewports: [900, 400]\nmatrix: {routes: /a}").targets] == ["a-900", "a-400"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("devices: {phone: {name: x}}\nmatrix:\n  routes: /\n  devices: [phoen]", ":4: Device 'phoen'.*mean 'phone'"),
        ("matrix:\n  devices: [0]", ":2: .*1 to 10000 pixels"),
        (f"matrix:\n  routes: {list(range(2000))}", ":2: The matrix makes 6,000 targets"),
        ("\nclock: noon", ":2: 'noon' is no time"),
    ],
)
def test_faults_have_their_line(read, text, said):
    with pytest.raises(TrueupError, match=said):
        read(text)
