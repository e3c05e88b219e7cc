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
            tmp_path, {name: file if isinstance(file, str) else json.dumps(file) for name, file in files.items()}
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
        ({"a": {"$ref": "#/a"}}, "cycle"),
        ({"a": {"$value": "red"}, "b": {"$extends": "{a}"}}, "no group"),
        ({"a": {"$value": "red"}, "b": {"$value": "blue", "$ref": "#/a/$value"}}, "both"),
        ({"resolutionOrder": [{"sources": [{"$ref": "#/modifiers/theme"}]}]}, "cannot be a source"),
        ({"fade": {"$type": "number", "$value": 15}}, "there is no token"),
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


def number(value, *scopes):
    return {"$type": "number", "$value": value, "$extensions": {"com.figma.scopes": scopes}}


def test_a_number_is_a_length_by_its_scopes_or_its_name(read):
    tokens = {
        "Primitives": {"a": number(24, "GAP", "CORNER_RADIUS"), "b": number(40, "ALL_SCOPES")},
        "Spacing": {"m": number(16), "wide": number("{Primitives.b}"), "fade": number(60, "OPACITY")},
        "Type": {"Font Size": number(18), "scale ratio": number(12)},
    }
    scale = read({"a.json": tokens})
    assert scale.snapped("padding", "15px 23px 41px 59px") == "16px 24px 40px 59px"
    assert scale.snapped("border-radius", "23px 15px") == "24px 15px"
    assert scale.snapped("font-size", "17px 13px") == "18px 13px"


@pytest.mark.parametrize(
    ("name", "moved"),
    [
        ("background-padding", "gap"),
        ("newsletterGap", "gap"),
        ("lightweight.spacers", "gap"),
        ("paragraph.fontSize", "font-size"),
        ("ROUNDED_LG", "border-radius"),
        ("workspace-width", None),
        ("prototype-scale", None),
        ("letterSpacing", None),
    ],
)
def test_a_name_counts_by_whole_words(read, name, moved):
    scale = read({"a.json": PALETTE | {name: px(16)}})
    found = [each for each in ("gap", "font-size", "border-radius") if scale.snapped(each, "15px") == "16px"]
    assert found == ([moved] if moved else [])


@pytest.mark.parametrize(
    ("name", "weight"),
    {
        "hairline": 100,
        "book": 400,
        "demi-bold": 600,
        "heavy": 900,
        "extra-black": 950,
        "Ultra Black Italic": 950,
    }.items(),
)
def test_named_weights(read, name, weight):
    scale = read({"a.json": {"strong": {"$type": "fontWeight", "$value": name}}})
    assert scale.snapped("font-weight", str(weight - 10)) == str(weight)


def modified(value, /, **modifier):
    return old(value, type="color", **{"$extensions": {"studio.tokens": {"modify": modifier}}})


@pytest.mark.parametrize(
    ("modifier", "near", "want"),
    [
        ({"type": "lighten", "space": "srgb", "value": "{half} - 0.3"}, "#5d86ae", "#5c85ad"),
        ({"type": "darken", "space": "hsl", "value": 0.2}, "#2a537b", "#29527a"),
        ({"type": "darken", "space": "lch", "value": "1"}, "#040404", "#000000"),
        ({"type": "mix", "space": "srgb", "value": "{half}", "color": "{other}"}, "#676767", "#666666"),
        ({"type": "alpha", "space": "p3", "value": "0.5"}, "#34679a", "#336699"),
    ],
)
def test_a_modifier_changes_a_colour_and_its_aliases(read, notes, modifier, near, want):
    tokens = {"half": old(0.5), "other": old("#996633"), "made": modified("#336699", **modifier)}
    scale = read({"a.json": tokens | {"link": old("rgba({made}, 0.5)", type="color")}})
    assert (scale.snapped("color", near), notes) == (want, [])
    assert (scale.snapped("color", "#34679a") == "#336699") == (modifier["type"] == "alpha")


def test_a_modifier_may_be_a_token(read):
    shade = old({"type": "darken", "value": "0.2", "space": "srgb"})
    hover = old("#336699", **{"$extensions": {"studio.tokens": {"modify": "{shade}"}}})
    assert read({"a.json": {"shade": shade, "hover": hover}}).snapped("color", "#2a537b") == "#29527a"


def test_a_modifier_that_cannot_be_read_is_named(read, notes):
    read({"a.json": PALETTE | {"hover": modified("red", type="darken", space="lch", value="a bit")}})
    assert "that of hover" in notes[0]


@pytest.mark.parametrize(
    "tokens",
    [
        {"b": {"$value": "{base.m}"}, "gap": {"$value": {"value": {"$ref": "#/b/$value/value"}, "unit": "px"}}},
        {"b": {"$ref": "#/base/m/$value"}, "gap": {"$ref": "#/b/$value"}},
        {"b": {"$extends": "{base}"}, "gap": {"$ref": "#/b/m/$value"}},
        {"gap": {"$ref": "#/base", "other": px(40)}},
        {"a/b": {"$type": "spacing", "$value": 16}, "c": {"$ref": "#/a~1b/$value"}},
        {"b": {"$value": {"x": "16px", "y": {"$ref": "#/b/$value/x"}}}, "gap": {"$ref": "#/b/$value/y"}},
        {"gap": px(40) | {"m": px(16)}},
        {"$defs": {"own": {"gap": px(16)}}, "resolutionOrder": [{"sources": [{"$ref": "#/$defs/own"}]}]},
        {"$defs": {"own": {"gap": px(40)}}, "resolutionOrder": [{"sources": [{"$ref": "#/$defs/own", "gap": px(16)}]}]},
    ],
)
def test_a_pointer_sees_what_an_alias_sees(read, notes, tokens):
    assert (read({"a.json": {"base": {"m": px(16)}} | tokens}).snapped("gap", "15px"), notes) == ("16px", [])


@pytest.mark.parametrize("pointer", ["/base/m/$value", "#", "#/base", "#/base/m/$type", "#/base/m/$value/0"])
def test_a_pointer_to_no_value_is_named(read, notes, pointer):
    scale = read({"a.json": PALETTE | {"base": {"m": px(16) | {"$type": "spacing"}}, "radius": {"$ref": pointer}}})
    assert scale.snapped("border-radius", "15px") == "15px"
    assert f"such as {pointer}." in notes[0]


def test_the_flat_map_of_figmas_mcp_server(tmp_path):
    font = 'Font(family: "Inter", style: Semi Bold, size: type/body, weight: 600, lineHeight: 1.5)'
    values = {"icon/default": "#949494", "var(--space-m)": "16", "Corner/S": "4", "type/body": "18", "Body": font}
    write_files(tmp_path, {"a.json": json.dumps(values | {"Lift": "Effect(type: DROP_SHADOW, radius: 6)"})})
    scale = Scale._read([tmp_path / "a.json"], "light", pytest.fail)
    near = {"color": "#959595", "gap": "15px", "border-radius": "4.5px", "font-size": "17px", "font-weight": "590"}
    assert [scale.snapped(*pair, exactly=True) for pair in near.items()] == ["#949494", "16px", "4px", "18px", "600"]
