"""What must hold of the pins on a picture, in a report or on the canvas."""

_PINS = """numbers => numbers.map((each) => {
  each.scrollIntoView({ block: "center", inline: "center" });
  const { x, y, width, height } = each.getBoundingClientRect();
  const spots = [[0.5, 0.5], [0.1, 0.5], [0.9, 0.5], [0.5, 0.1], [0.5, 0.9]];
  const hits = spots.map(([across, down]) => document.elementFromPoint(x + across * width, y + down * height));
  return [each.textContent, hits.every((hit) => hit === each)];
})"""


async def numbers_on(picture, kind=int):
    """The numbers of its pins. No two are the same, and none is covered."""
    pins = await picture.locator(".pin .number:visible").evaluate_all(_PINS)
    assert [number for number, is_free in pins if not is_free] == []
    assert len(dict(pins)) == len(pins)
    return [kind(number) for number, _ in pins]


def is_within(inner, outer):
    """Of two bounding boxes, to a pixel."""
    return all(
        outer[start] - 1 <= inner[start] and inner[start] + inner[size] <= outer[start] + outer[size] + 1
        for start, size in (("x", "width"), ("y", "height"))
    )
