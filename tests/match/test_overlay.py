"""Reading a picture against a screenshot, with no browser. The pages are drawn here, from a seed."""

import io
import random

import numpy as np
import pytest
from attrs import evolve, frozen
from PIL import Image, ImageDraw, ImageFont

from trueup_match._model import CORNERS, Node, Word
from trueup_match._overlay.compare import overlay
from trueup_match._overlay.layers import Layers

WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heron", "inlet", "juniper", "kelp"]
SEEDS = range(3)
FORMATS = ("PNG", "JPEG")


@frozen
class Card:
    words: str
    size: int = 18
    ink: tuple = (40, 40, 60)
    fill: tuple = (220, 230, 245)
    radius: int = 4
    indent: int = 0
    drop: int = 0
    space: int = 0


def cards_of(seed):
    chance = random.Random(seed)
    return [Card(" ".join(chance.sample(WORDS, 4)) + f" {chance.randrange(10, 40)}") for _ in range(4)]


def node(nodes, kind, rect, **own):
    plain = {
        "paints": True, "shows": True, "is_placed": True, "css": {}, "opacity": 1, "colours": {}, "words": [],
        "is_alone": True, "is_masked": False, "is_outside": False, "image": "", "lacked_font": "",
    }  # fmt: skip
    nodes.append(Node(order=len(nodes), kind=kind, parent=None, rect=rect, visible=rect, **plain | own))


def drawn(cards):
    """The page's nodes, and its picture. Card `n` is node `2n + 1`, and its text the next."""
    image, nodes, top = Image.new("RGB", (480, 400), "white"), [], 20
    pen = ImageDraw.Draw(image)
    node(nodes, "page", [0, 0, *image.size])
    for card in cards:
        top += card.space
        pen.rounded_rectangle([20, top, 459, top + 59], card.radius, card.fill)
        node(nodes, "box", [20, top, 460, top + 60], css=dict.fromkeys(CORNERS, f"{card.radius}px"))
        font, left, words = ImageFont.load_default(card.size), 40 + card.indent, []
        for word in card.words.split():
            y, right = top + 18 + card.drop, left + round(font.getlength(word))
            pen.text((left, y), word, card.ink, font)
            words.append(Word(word, True, [left, y, right, y + 1.3 * card.size]))
            left = right + 5
        if words:
            rect = [*words[0].rect[:2], *words[-1].rect[2:]]
            node(nodes, "text", rect, words=words, colours={"color": [*card.ink, 1]})
        top += 80
    return nodes, image


def saved(image, format):
    image.save(stream := io.BytesIO(), format, quality=75)
    return np.asarray(Image.open(stream))


def differences(app, design, format):
    (nodes, shot), (_, picture) = drawn(app), drawn(design)
    layers = Layers(
        shot=np.asarray(shot), design=saved(picture, format), is_lossy=format == "JPEG", degraded=saved(shot, format)
    )
    return overlay(nodes, layers).listed


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("seed", SEEDS)
def test_a_pixel_and_a_shade_are_no_fault_however_many(seed, format):
    chance, cards = random.Random(seed), cards_of(seed)
    near = [
        evolve(card, indent=chance.choice((-1, 1)), drop=chance.choice((-1, 1)), ink=(45, 45, 65), fill=(218, 228, 243))
        for card in cards
    ]
    assert differences(cards, near, format) == []


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("fault", "kind", "is_of_text"),
    [
        ({"ink": (110, 110, 130)}, "ink", True),
        ({"size": 21}, "letters", True),
        ({"indent": 8}, "across", True),
        ({"space": 10}, "down", True),
        ({"words": ""}, "letters", True),
        ({"fill": (245, 230, 200)}, "paint", False),
        ({"radius": 16}, "corner", False),
    ],
)
def test_one_fault_is_noticed_where_it_is_and_nowhere_else(seed, format, fault, kind, is_of_text):
    cards = cards_of(seed)
    design = [evolve(card, **fault) if n == seed else card for n, card in enumerate(cards)]
    found = [difference for difference in differences(cards, design, format) if not difference.is_effect]
    assert (kind, 2 * seed + 1 + is_of_text) in {(own.kind, own.node.order) for own in found if own.strength >= 1}
    assert {own.node.order for own in found} <= {2 * seed + 1, 2 * seed + 2}


@pytest.mark.parametrize("format", FORMATS)
def test_one_other_digit_is_noticed(format):
    [found] = differences([Card("Ridge tent for 149 a night")], [Card("Ridge tent for 179 a night")], format)
    assert (found.kind, found.strength >= 1) == ("letters", True)


def test_a_text_in_the_right_type_is_told_where_its_words_part():
    [found] = differences(
        [Card("A tent for the long ridge is desirable")], [Card("A tent for the long ridge is wanted")], "PNG"
    )
    assert (found.has_type, "desirable" in found.is_) == (True, True)


def test_a_shift_and_a_radius_are_measured():
    [card] = cards_of(0)[:1]
    found = differences([card], [evolve(card, indent=9, radius=16)], "PNG")
    said = {difference.kind: (difference.is_, difference.want) for difference in found}
    assert said["across"] == ("9px too far left", "it further right")
    assert said["corner"][0] == "4px"
    assert float(said["corner"][1].removeprefix("about ").removesuffix("px")) == pytest.approx(16, abs=2)


def test_what_only_the_design_has_is_noticed():
    cards = cards_of(0)
    found = differences([*cards[:3], evolve(cards[3], words="")], cards, "JPEG")
    assert [(difference.kind, difference.node.order, difference.strength >= 1) for difference in found] == [
        ("paint", 7, True)
    ]


@pytest.mark.parametrize("seed", range(8))
def test_a_page_never_passes_for_another_whatever_its_height(seed):
    chance = random.Random(seed)
    nodes, shot = drawn(cards_of(seed))
    others = [evolve(card, space=chance.randrange(5), radius=chance.randrange(30)) for card in cards_of(seed + 100)]
    design = np.asarray(drawn(others)[1])[: chance.choice((90, 250, 400))]
    found = overlay(nodes, Layers(shot=np.asarray(shot), design=design, has_end=True)).listed
    assert max(difference.strength for difference in found) >= 1
