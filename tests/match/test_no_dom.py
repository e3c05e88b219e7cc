"""A capture that is only pixels is compared with its design picture to picture."""

import pytest
from PIL import Image, ImageDraw, ImageFont

from trueup import Capture, Config, Run, Target
from trueup._plugins.registry import Plugins

pytestmark = pytest.mark.anyio


def screen(scale=2, *, button="#2563eb", width=200, drop=0, ink="#111111", size=24, words=("Night train", "Book")):
    image = Image.new("RGB", (390 * scale, 500 * scale), "#f3f4f6")
    pen = ImageDraw.Draw(image)

    def box(left, top, right, bottom, fill):
        pen.rectangle([left * scale, top * scale, right * scale - 1, bottom * scale - 1], fill)

    def text(left, top, words, size, fill):
        pen.text((left * scale, top * scale), words, fill, ImageFont.load_default(size * scale))

    box(20, 40, 370, 160, "white")
    text(40, 60, words[0], size, ink)
    text(40, 110, "Leaves at nine", 16, "#555555")
    box(20, 200 + drop, 20 + width, 248 + drop, button)
    text(40, 214 + drop, words[1], 18, "white")
    text(20, 300 + drop, "Terms apply", 16, "#555555")
    return image


@pytest.fixture
def judge(tmp_path, notes):
    async def judged(app, design, name="design.png", **known):
        app.save(tmp_path / "shot.png")
        design.save(tmp_path / name)
        target = Target(name="phone")
        run = Run(
            project=tmp_path, folder=tmp_path, root=tmp_path, evidence=tmp_path, config=Config(), targets=(target,),
            designs={"phone": (tmp_path / name,)}, progress=print, warn=notes.append,
        )  # fmt: skip
        capture = Capture(target=target, shot=tmp_path / "shot.png", scale=2, **known)
        [critic] = Plugins().hooks.trueup_critique(run=run, app=object(), capture=capture)
        return await critic()

    return judged


@pytest.mark.parametrize(("scale", "name"), [(2, "design.png"), (3, "design.png"), (2, "design.jpg")])
async def test_the_same_screen_scores_100_and_its_scale_is_said(judge, notes, scale, name):
    critique = await judge(screen(), screen(scale), name)
    assert (critique.findings, critique.score) == ((), 100)
    assert notes == [f"The design '{name}' was read as a {scale}x export of 390 by 500 px, for 'phone'."]


@pytest.mark.parametrize(
    ("fault", "finding", "corner"),
    [
        ({"button": "#dc2626"}, ("background-color", "#dc2626", "#2563eb"), (20, 200)),
        ({"width": 260}, ("width", "260px", "200px"), (20, 200)),
        ({"drop": 16}, ("top", "216px", "200px"), (20, 200 + 16)),
    ],
)
async def test_a_fault_is_found_once_and_located(judge, fault, finding, corner):
    critique = await judge(screen(**fault), screen())
    assert [(finding.property, finding.is_, finding.want, finding.box[:2]) for finding in critique.findings] == [
        (*finding, corner)
    ]
    assert critique.score < 90


async def test_text_of_another_size_and_colour_is_found(judge):
    findings = (await judge(screen(size=32, ink="#cc0000"), screen())).findings
    assert {finding.property for finding in findings} == {"color", "width", "height"}
    assert len({finding.box for finding in findings}) == 1


async def test_one_component_is_compared_alone(judge):
    critique = await judge(screen(button="#dc2626"), screen().crop((20, 380, 480, 520)), "button@2x.png")
    assert [(finding.property, finding.want) for finding in critique.findings] == [("background-color", "#2563eb")]


BARS = ((0, 0, 390, 30), (0, 470, 390, 30))


def with_bars(image, time):
    pen = ImageDraw.Draw(image)
    pen.text((40, 10), time, "black", ImageFont.load_default(32))
    pen.rectangle([len(time) * 40, 960, 560, 980], "black")
    return image


@pytest.mark.parametrize(
    "design",
    [with_bars(screen(), "9:41"), screen(), screen().crop((0, 60, 780, 940)), screen().crop((0, 60, 780, 1000))],
    ids=["other bars", "empty bars", "no bars", "no status bar"],
)
async def test_system_bars_are_not_compared_and_all_else_is(judge, design):
    assert (await judge(with_bars(screen(), "Tuesday"), design)).score < 90
    assert (await judge(with_bars(screen(), "Tuesday"), design, "b.png", masks=BARS)).score == 100
    names = (((0, 0, 390, 500), "Screen"), ((20, 200, 260, 48), "Button"))
    [finding] = (await judge(with_bars(screen(width=260), "Tuesday"), design, masks=BARS, names=names)).findings
    assert (finding.element.endswith("at 20, 200, in Button"), finding.want) == (True, "200px")
