"""Pictures, evidence and tokens."""

import io
import json

import pytest
from PIL import Image

from gauge.taste import scores
from trueup import TrueupError
from trueup_gauge._data import pictures
from trueup_gauge._measure import evidence
from trueup_gauge._measure.tokens import document

pytestmark = pytest.mark.anyio


def page(padding, more=""):
    return f"""<!doctype html><html lang="en"><title>Fares</title><style>* {{ margin: 0 }}
main {{ padding: {padding}px; background: #eef2ff; font-size: 18px; {more} }}</style>
<main><h1 style="font-size: 30px">Fares</h1>
<p style="color: #aaa; margin: 0 auto; width: 201px">Night train</p></main>"""


async def test_shared_values_become_tokens_that_evidence_and_the_solver_use(gauge, make_site, ui_implement, stranger):
    with pytest.raises(TrueupError, match="Rank some 7 or more"):
        await document(gauge.call)
    hostile = f'<script>document.write("<p style=padding:5px>Ran")</script><img src="{stranger.url}/a.png">'
    liked = await gauge.ranked("A", scores(9), page(24, "border-radius: 6px") + hostile)
    await gauge.ranked("B", scores(8), page(24, "gap: 10px") + hostile)
    await gauge.ranked("C", scores(3), page(23, "gap: 10px"))
    tokens = await document(gauge.call)
    assert tokens["space"] == {"$type": "dimension", "24": {"$value": {"value": 24, "unit": "px"}}}
    assert ("radius" in tokens, [*tokens["font-size"]], stranger.asked) == (False, ["$type", "18", "30"], [])
    with Image.open(*(await gauge("baseline_image", id=liked))["_images"]) as picture:
        assert (picture.size, picture.getpixel((640, 4))) == ((1280, 800), (0xEE, 0xF2, 0xFF))

    site = make_site({"index.html": page(23), "taste.json": json.dumps(tokens)}, allow=["*.html"])
    result = await gauge("score", target="Fares", route="/", scores=scores(10), project_dir=str(site), capture=True)
    measured = result["measured"]
    assert (result["verdict"], result["scores"]) == ("pass", scores(10))
    assert (measured["contrast"], measured["type_sizes"]) == ({"failing": 1, "lowest": 2.07}, [18, 30])
    assert [violation["id"] for violation in measured["violations"]] == ["color-contrast"]
    assert measured["spacing"] == {"scale": "the liked baselines", "off_scale": [{"value": "23px", "count": 1}]}
    [kept] = (await gauge("history"))["evaluations"]
    with Image.open(kept["picture"]) as picture:
        assert (kept["measured"], picture.width) == (measured, 800)

    assert "+main { padding: 24px;" in (await ui_implement(site, design_refs=["taste.json"]))["diff"]


async def test_scores_outlive_a_capture_that_fails(gauge):
    result = await gauge("score", target="/", scores=scores(color=2), capture=True)
    assert (result["verdict"], result["measured"], result["picture"]) == ("subpar", None, None)
    assert "The scores are kept, but nothing was captured" in result["warnings"][0]


def saved(image, kind, **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def test_pictures_as_people_save_them():
    (turned := Image.Exif())[0x0112] = 6
    cases = [
        (saved(Image.new("RGBA", (8, 4)), "PNG"), (8, 4), "#ffffff"),
        (saved(Image.new("CMYK", (8, 4)), "JPEG", exif=turned), (4, 8), "#ffffff"),
        (saved(Image.new("I;16", (8, 4), 0x8080), "PNG"), (8, 4), "#808080"),
        (saved(Image.new("RGB", (4000, 10), "teal"), "WEBP", lossless=True), (2000, 5), "#008080"),
        (saved(Image.new("L", (10, 9000)), "GIF"), (10, 7900), "#000000"),
    ]
    for content, size, colour in cases:
        with Image.open(pictures.path_of(name := pictures.keep(content, "It"))) as kept:
            assert (kept.size, [*pictures.colours_of(name)]) == (size, [colour])
    for content in (b"", b"<svg/>", cases[1][0][:200]):
        with pytest.raises(TrueupError, match="It is not a picture"):
            pictures.keep(content, "It")
    with pytest.raises(TrueupError, match="64 megapixels"):
        pictures.keep(saved(Image.new("1", (8100, 8000)), "PNG"), "It")


async def test_spacing_is_held_to_the_projects_tokens_or_else_a_grid(gauge):
    traits = [{"space": {"16": 3, "15": 2, "6.5": count}, "has_tokens": False} for count in (1, 4)]
    assert await evidence._spacing(gauge.call, traits, []) == {
        "scale": "a 4 px grid",
        "off_scale": [{"value": "6.5px", "count": 4}, {"value": "15px", "count": 2}],
    }
    findings = [{"property": name, "is": "16px", "source": "a.css:1"} for name in ("padding", "padding", "font-size")]
    assert await evidence._spacing(gauge.call, [traits[0] | {"has_tokens": True}], findings) == {
        "scale": "the project's tokens",
        "off_scale": [{"value": "16px", "count": 1}],
    }
