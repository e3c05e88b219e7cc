"""Each format of tokens gives the same scale."""

import json

import pytest

from support import write_files
from trueup import TrueupError
from trueup_tokens.internal import Scale


def px(value, unit="px"):
    return {"$value": {"value": value, "unit": unit}}


def old(value, **more):
    return {"value": value, **more}


PALETTE = {"indigo": {"$value": {"colorSpace": "hsl", "components": [240, 100, 25.1], "hex": "#000080"}}}
DTCG = {
    "base": {"$type": "dimension", "unit": px(1, "rem"), "other": {"$root": px(8)}},
    "space": {"$type": "dimension", "m": {"$ref": "#/base/unit"}, "s": {"$value": "{base.other.$root}"}},
    "shape": {"m": px(6)},
    "radius": {"$extends": "{shape}"},
    "body": {"$type": "typography", "$value": {"fontSize": {"value": 18, "unit": "px"}, "fontWeight": "semi-bold"}},
}
FORMATS = {
    "resolver": {
        "a.json": {
            "sets": {"base": {"sources": [{"$ref": "my%20base.json"}]}},
            "modifiers": {
                "theme": {"contexts": {"dark": [{"ink": {"$value": "gold"}}], "light": [{"$ref": "light.json"}]}}
            },
            "resolutionOrder": [{"$ref": "#/sets/base"}, {"$ref": "#/modifiers/theme"}],
        },
        "my base.json": DTCG,
        "light.json": PALETTE,
    },
    "older strings": {
        "a.json": {
            "ink": {"$type": "color", "$value": "#000080", "$extensions": {"mode": {"Dark": "#ffd700"}}},
            "spacing": {"s": {"$value": "8px"}, "m": {"$value": "1rem"}},
            "corner": {"$value": "6px"},
            "font": {"size": {"$value": "1.125rem"}, "weight": {"$value": 600}},
        }
    },
    "tokens studio": {
        "a.json": {
            "core": {
                "s": old("8", type="spacing"),
                "m": old("{s} * 2", type="spacing"),
                "r": old("6", type="borderRadius"),
                "t": old({"fontSize": "18", "fontWeight": "Semi Bold"}, type="typography"),
            },
            "day": {"ink": old("rgba(#000080, 0.5)", type="color")},
            "night": {"ink": old("gold", type="color")},
            "$themes": [
                {"name": "Dark", "selectedTokenSets": {"core": "source", "night": "enabled"}},
                {"name": "Light", "selectedTokenSets": {"core": "source", "day": "enabled", "night": "disabled"}},
            ],
        }
    },
    "css": {
        "a.css": """:root { --navy: rgb(0 0 128); --unit: 8px; --space-s: var(--unit); --space-m: calc(var(--unit) * 2);
          --radius: 6px /* cards */; --font-size-m: 1.125rem; --weight-strong: 600 }
        @media (prefers-color-scheme: dark) { :root:not(.light) { --navy: gold } }"""
    },
    "style dictionary": {
        "a.json": {
            "color": {"navy": old("#000080"), "link": old("{color.navy.value}"), "night": old("gold")},
            "size": {"padding": {"s": old("0.5"), "m": old(1)}, "radius": old("6px"), "font": {"m": old("1.125")}},
            "font": {"weight": old(600)},
        }
    },
}


@pytest.fixture
def read(tmp_path, notes):
    def read(files, mode="light"):
        write_files(
            tmp_path, {name: each if isinstance(each, str) else json.dumps(each) for name, each in files.items()}
        )
        return Scale._read([tmp_path / next(iter(files))], mode, notes.append)

    return read


@pytest.mark.parametrize("name", FORMATS)
def test_near_misses_move_and_the_rest_stays(read, notes, name):
    scale = read(FORMATS[name])
    cases = {
        ("margin", "0 -7px 0.95rem 12px"): "0 -8px 1rem 12px",
        ("padding", "1px 40px calc(15px + 1em) 5%"): "1px 40px calc(15px + 1em) 5%",
        ("border-radius", "5px 999px"): "6px 999px",
        ("font-size", "17px"): "18px",
        ("font-weight", "580"): "600",
        ("border", "7px solid #020284"): "7px solid #000080",
        ("color", "rgba(2, 2, 132, 0.5)"): "rgb(0 0 128 / 0.5)",
        ("background", "url(navy.png) red"): "url(navy.png) red",
        ("width", "15px"): "15px",
    }
    assert {case: scale.snapped(*case) for case in cases} == cases
    assert read(FORMATS[name], "dark").snapped("color", "#fdd503") == "#ffd700"
    assert name == "style dictionary" or scale.snapped("color", "#fdd503") == "#fdd503"
    assert notes == []


@pytest.mark.parametrize(
    ("document", "said"),
    [
        ({"a": {"$value": "{b}"}, "b": {"$value": "x {c}"}, "c": {"$value": "{a}"}}, "cycle: a -> b -> c -> a"),
        ({"a": {"$value": {"$ref": "#/a/$value"}}}, "cycle"),
        ({"a": {"$extends": "{b}"}, "b": {"$extends": "{a}"}}, "cycle"),
        ({"a": {"inner": {"$extends": "{a}"}}}, "cycle"),
        ({"sets": {"a": {"sources": [{"$ref": "#/sets/a"}]}}, "resolutionOrder": [{"$ref": "#/sets/a"}]}, "cycle"),
        ({"resolutionOrder": [{"$ref": "#/sets/gone"}]}, "cannot be read"),
        ({"resolutionOrder": [{"sources": [{"$ref": "gone.json"}]}]}, "not a file"),
        ({"name": "my-app", "scripts": {"dev": "vite"}}, "there is no token"),
        ('{"a":\n{"$value": ', "a.json:2: Expecting value"),
        ("[]", "must be a JSON object"),
        ('{"a":' * 5000, "nested too deeply"),
    ],
    ids=lambda each: each[:20] if isinstance(each, str) else "",
)
def test_what_is_refused(read, document, said):
    with pytest.raises(TrueupError, match=said):
        read({"a.json": document})


def test_an_alias_that_leads_nowhere_is_named(read, notes):
    assert read({"a.json": PALETTE | {"link": {"$value": "{brand.blue}"}}}).snapped("color", "#010183") == "#000080"
    assert "such as brand.blue" in notes[0]


def test_a_unit_may_be_in_any_case_and_a_value_that_is_no_number_is_named(read, notes):
    assert read({"a.json": {"space": {"m": px("16", " PX "), "l": px(None)}}}).snapped("gap", "15px") == "16px"
    assert "that of space.l" in notes[0]
