"""Pictures load as their designer saw them, or are refused at once."""

import io
import struct
import time
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageDraw

from trueup import TrueupError
from trueup_match._designs.decoding import load

WHITE = np.full(3, 255)


def encoded(image, kind="PNG", **options):
    image.save(stream := io.BytesIO(), kind, **options)
    return stream.getvalue()


def noise(kind):
    return encoded(Image.fromarray(np.random.default_rng(1).integers(0, 255, (200, 200, 3), np.uint8)), kind)


def claiming(width, height):
    png = encoded(Image.new("RGB", (8, 8)))
    head = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + head + struct.pack(">I", zlib.crc32(head)) + png[33:]


def display_p3():
    """The sRGB profile with the primaries of Display P3, which has the same curve."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    primaries = {b"r": (0.5151, 0.2412, -0.0011), b"g": (0.292, 0.6922, 0.0419), b"b": (0.1571, 0.0666, 0.7841)}
    for channel, xyz in primaries.items():
        [at] = struct.unpack_from(">I", profile, profile.index(channel + b"XYZ") + 4)
        struct.pack_into(">3i", profile, at + 8, *(round(each * 65536) for each in xyz))
    return bytes(profile).replace("sRGB".encode("utf-16-be"), "DP3 ".encode("utf-16-be"))


def press_profile():
    """A CMYK profile in which only the black ink shows. As on paper, its black is a dark grey."""
    corners = b"".join(bytes([30 if corner % 2 else 255, 128, 128]) for corner in range(16))
    identity = struct.pack(">9i", *(65536 * (n % 4 == 0) for n in range(9)))
    ramp = bytes(range(256))
    table = b"mft1" + bytes(4) + bytes([4, 3, 2, 0]) + identity + ramp * 4 + corners + ramp * 3
    header = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()[:128])
    header[:24] = struct.pack(">I4sI12s", 156 + len(table), bytes(4), 0x02100000, b"scnrCMYKLab ")
    tags = b"".join(struct.pack(">4sII", name, 156, len(table)) for name in (b"A2B0", b"A2B1"))
    return bytes(header) + struct.pack(">I", 2) + tags + table


def window(system, scale=1, *, has_address_bar=True):
    """A screenshot of a browser's window, drawn large and then reduced, for soft edges."""
    image = Image.new("RGB", (4000, 2400), "white")
    pen = ImageDraw.Draw(image)

    def at(*points):
        return [4 * point for point in points]

    pen.rectangle(at(0, 0, 1000, 40), "#dee1e6")
    pen.line(at(0, 86, 1000, 86), "#dadce0", 4)
    if has_address_bar:
        pen.rounded_rectangle(at(120, 47, 900, 79), 64, "#f1f3f4")
    if system == "macOS":
        for left, colour in ((14, "#ff5f57"), (34, "#febc2e"), (54, "#28c840")):
            pen.ellipse(at(left, 14, left + 12, 26), colour)
    elif system == "Windows":
        pen.rectangle(at(926, 10, 936, 20), outline="black", width=4)
        for line in ((880, 15, 890, 15), (972, 10, 982, 20), (972, 20, 982, 10)):
            pen.line(at(*line), "black", 4)
    return image.resize((round(1000 * scale), round(600 * scale)), Image.Resampling.BOX)


def with_shadow(image):
    ground = Image.new("RGBA", (image.width + 224, image.height + 224), (0, 0, 0, 20))
    ground.paste(image, (112, 76))
    return ground


@pytest.fixture
def loaded(tmp_path, notes):
    def read(content, name="home.png"):
        (tmp_path / name).write_bytes(content)
        return load(tmp_path / name, notes.append)

    return read


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b"<html>Sign in</html>", "is not a picture"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (encoded(Image.new("RGB", (20, 20)), "PDF"), "is a PDF, which is not read. Export it again as PNG"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "is a HEIC photo"),
        (noise("TIFF"), "is a TIFF"),
        (noise("AVIF")[:9000], "is damaged"),
        (noise("PNG")[:9000], "is damaged"),
        (noise("JPEG")[:9000], "is damaged"),
        (noise("WEBP")[:9000], "is damaged"),
        (claiming(10_000, 10_000), "too large: 10000 by 10000"),
        (claiming(60_000, 60_000), "too large"),
        (encoded(Image.new("RGB", (1, 1))), "only 1 by 1"),
        (encoded(Image.new("RGBA", (20, 20))), "wholly transparent"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_file_is_refused_at_once(loaded, content, words):
    start = time.monotonic()
    with pytest.raises(TrueupError, match=f"'home.png'.*{words}"):
        loaded(content)
    assert time.monotonic() - start < 2


@pytest.mark.parametrize(
    ("content", "colour", "is_lossy"),
    [
        (encoded(Image.new("RGB", (20, 20), "#36c").quantize()), (51, 102, 204), False),
        (encoded(Image.new("RGB", (20, 20), "#36c"), "WEBP", lossless=True), (51, 102, 204), False),
        (encoded(Image.new("RGB", (20, 20), "#36c"), "WEBP", quality=95), (51, 102, 204), True),
        (encoded(Image.new("RGB", (20, 20), "#36c"), "JPEG", progressive=True), (51, 102, 204), True),
        (encoded(Image.new("RGB", (20, 20), "#36c"), "AVIF"), (51, 102, 204), True),
        (encoded(Image.new("I;16", (20, 20), 0x8000)), (128, 128, 128), False),
        (encoded(Image.new("RGBA", (20, 20), (0, 0, 0, 128))), (127, 127, 127), False),
        (encoded(Image.new("RGB", (20, 20), (234, 51, 35)), icc_profile=display_p3()), (255, 0, 0), False),
    ],
    ids=["palette", "lossless WebP", "WebP", "JPEG", "AVIF", "16 bits", "translucent", "Display P3"],
)
def test_colours_come_out_in_srgb(loaded, notes, content, colour, is_lossy):
    picture = loaded(content)
    assert picture.reduced(1, WHITE)[10, 10].tolist() == pytest.approx(colour, abs=2)
    assert (picture.is_lossy, notes) == (is_lossy, [])


def test_a_broken_profile_is_read_as_srgb(loaded, notes):
    picture = loaded(encoded(Image.new("RGB", (20, 20), "#36c"), icc_profile=b"not a profile"))
    assert picture.pixels[0, 0].tolist() == [51, 102, 204]
    assert notes == ["The design 'home.png' has a broken colour profile, so its colours were read as sRGB."]


def test_a_photo_is_turned_upright(loaded):
    lying, exif = Image.new("RGB", (40, 20), "white"), Image.Exif()
    lying.paste("black", (0, 0, 20, 20))
    exif[0x0112] = 6
    pixels = loaded(encoded(lying, "JPEG", exif=exif)).pixels
    assert (pixels.shape, pixels[5, 10, 0] < 9, pixels[35, 10, 0] > 246) == ((40, 20, 3), True, True)


def test_a_picture_for_print_is_read_by_its_profile_with_a_warning(loaded, notes):
    image = Image.new("CMYK", (32, 16), (255, 0, 0, 0))
    image.paste((0, 0, 0, 255), (16, 0, 32, 16))
    pixels = loaded(encoded(image, "JPEG", icc_profile=press_profile()), "home.jpg").pixels
    assert pixels[8, [4, 28]].ravel().tolist() == pytest.approx([255] * 3 + [0] * 3, abs=4)
    assert loaded(encoded(image, "JPEG")).pixels[8, 4].tolist() == pytest.approx([0, 255, 255], abs=2)
    assert ["is in CMYK" in note for note in notes] == [True, True]


@pytest.mark.parametrize(
    ("system", "scale", "kind"),
    [("macOS", 1, "JPEG"), ("macOS", 2, "PNG"), ("Windows", 1, "PNG"), ("Windows", 1.5, "PNG")],
)
def test_a_screenshot_with_the_browser_around_it_is_refused(loaded, system, scale, kind):
    image = with_shadow(window(system, scale)) if scale == 2 else window(system, scale)
    with pytest.raises(TrueupError, match=r"screenshot of a browser's window.*Crop it"):
        loaded(encoded(image, kind))


def test_a_page_with_only_a_search_bar_or_only_a_windows_buttons_is_read(loaded):
    pages = [window("no system"), window("macOS", has_address_bar=False)]
    assert [loaded(encoded(page)).width for page in pages] == [1000, 1000]


def test_the_rounded_corners_of_a_screen_are_filled_and_a_components_margin_is_not(loaded):
    phone = Image.new("RGBA", (390, 800))
    ImageDraw.Draw(phone).rounded_rectangle((0, 0, 389, 799), 44, "#36c")
    assert np.unique(loaded(encoded(phone)).as_screen().pixels.reshape(-1, 3), axis=0).tolist() == [[51, 102, 204]]
    component = loaded(encoded(with_shadow(phone)))
    assert component.as_screen() is component
