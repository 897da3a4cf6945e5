import hashlib
import io
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from vilod.core.errors import ImageError
from vilod.media import decoding, images
from vilod.media.images import for_browser, for_export, load, probe

# How a camera stores the upright pixels for each EXIF orientation.
STORED = {
    1: lambda a: a,
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a),
    7: lambda a: a[::-1, ::-1].swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def noise(width=64, height=48):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8))


def shown(file):
    return Image.open(io.BytesIO(for_browser(file)[0]))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_gives_one_upright_frame(tmp_path, orientation, format):
    upright = np.zeros((32, 64, 3), np.uint8)
    upright[:16, :32] = 255
    exif = Image.Exif()
    exif[274] = orientation
    Image.fromarray(STORED[orientation](upright)).save(tmp_path / "a", format, exif=exif)
    file = probe(tmp_path / "a")
    assert (file.width, file.height) == (64, 32)
    assert images.orientation(file) == orientation
    assert np.abs(np.asarray(load(file, (16, 8)), int) - upright[::4, ::4]).mean() < 10
    assert np.abs(np.asarray(shown(file).convert("RGB"), int) - upright).mean() < 10
    assert shown(file).getexif().get(274, 1) == 1


def test_broken_exif_is_no_reason_to_refuse_an_image(tmp_path):
    noise().save(tmp_path / "a.webp", exif=b"Exif\0\0not a header")
    assert probe(tmp_path / "a.webp").width == 64


@pytest.mark.parametrize(
    ("dtype", "top", "name"),
    [("<u2", 65535, "a.png"), ("<u2", 4095, "a.png"), (">u2", 4095, "a.tif"), ("f4", 1, "a.tif")],
)
def test_deep_images_keep_their_tonal_range(tmp_path, dtype, top, name):
    Image.fromarray(np.tile(np.linspace(0, top, 256), (8, 1)).astype(dtype)).save(tmp_path / name)
    before = (tmp_path / name).read_bytes()
    file = probe(tmp_path / name)
    for image in (load(file, (256, 8)), shown(file)):
        assert np.abs(np.asarray(image, int)[4, :, 1] - np.arange(256)).max() <= 2
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize(
    ("mode", "colour", "name", "expected"),
    [
        ("L", 70, "a.jpg", (70, 70, 70)),
        ("1", 1, "a.png", (255, 255, 255)),
        ("I;16", 65535, "a.png", (255, 255, 255)),
        ("CMYK", (0, 255, 255, 0), "a.jpg", (255, 0, 0)),
        ("P", (0, 200, 0), "a.png", (0, 200, 0)),
        ("RGBA", (0, 0, 200, 255), "a.png", (0, 0, 200)),
        ("RGBA", (0, 0, 0, 0), "a.png", (128, 128, 128)),
        ("LA", (255, 128), "a.png", (192, 192, 192)),
    ],
)
def test_every_mode_looks_the_same_to_the_model_and_the_page(
    tmp_path, mode, colour, name, expected
):
    Image.new(mode, (16, 16), colour).save(tmp_path / name)
    file = probe(tmp_path / name)
    assert load(file, (4, 4)).getpixel((2, 2)) == pytest.approx(expected, abs=3)
    assert shown(file).convert("RGB").getpixel((2, 2)) == pytest.approx(expected, abs=3)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP", "AVIF"])
def test_files_are_read_by_content_and_refused_when_cut_short(tmp_path, format):
    path = tmp_path / "a.jpg"
    noise().save(path, format)
    data = path.read_bytes()
    file = probe(path)
    assert (file.digest, file.width, file.height) == (hashlib.sha256(data).hexdigest(), 64, 48)
    assert for_browser(file)[1] == Image.MIME[shown(file).format]
    path.write_bytes(data[: len(data) * 3 // 4])
    with pytest.raises(ImageError, match=r"a\.jpg.*damaged"):
        probe(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"<html>", "not an image"), (b"\0\0\0\x18ftypheic", r"\[heic]")],
)
def test_other_files_are_refused_with_the_cause(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(decoding, "FORMATS", [f for f in decoding.FORMATS if f != "HEIF"])
    (tmp_path / "a.heic").write_bytes(content)
    with pytest.raises(ImageError, match=cause):
        probe(tmp_path / "a.heic")


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("size", [(18_000, 14_000), (13_000, 13_000)])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, size):
    noise().save(tmp_path / "a.png")
    data = (tmp_path / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", *size) + data[24:29]
    (tmp_path / "a.png").write_bytes(
        data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    )
    with pytest.raises(ImageError, match="limit of 160 million pixels"):
        probe(tmp_path / "a.png")


def test_too_large_a_file_is_refused(tmp_path):
    with (tmp_path / "a.tif").open("wb") as file:
        file.truncate(decoding.MAX_FILE_BYTES + 1)
    with pytest.raises(ImageError, match="limit of 1,000 MB"):
        probe(tmp_path / "a.tif")


@pytest.mark.parametrize("read", [lambda file: load(file, (8, 8)), for_browser, for_export])
def test_a_changed_or_vanished_file_is_never_read_under_its_old_digest(tmp_path, read):
    noise().save(tmp_path / "a.jpg")
    file = probe(tmp_path / "a.jpg")
    noise().rotate(180).save(file.path)
    with pytest.raises(ImageError, match="has changed"):
        read(file)
    file.path.unlink()
    with pytest.raises(ImageError, match="is missing"):
        read(file)


def test_reduced_decoding_does_not_shift_the_picture(tmp_path):
    pixels = np.zeros((81, 81), np.uint8)
    pixels[:, 65:] = 255
    Image.fromarray(pixels).save(tmp_path / "a.jpg", quality=100)
    row = np.asarray(load(probe(tmp_path / "a.jpg"), (10, 10)))[5, :, 0]
    assert row.sum() / 255 == pytest.approx(10 * 16 / 81, abs=0.2)


def test_threads_get_the_same_pixels(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "LARGE", 10)
    noise().save(tmp_path / "a.jpg")
    file = probe(tmp_path / "a.jpg")
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: load(file, (20, 20)).tobytes(), range(16)))) == 1


def test_the_browser_gets_the_original_unless_it_moves_or_is_huge(tmp_path):
    noise().save(tmp_path / "plain.png")
    noise().save(tmp_path / "moving.gif", save_all=True, append_images=[noise().rotate(180)])
    Image.new("RGB", (16_384, 8)).save(tmp_path / "wide.jpg")
    original = (tmp_path / "plain.png").read_bytes()
    assert for_browser(probe(tmp_path / "plain.png")) == (original, "image/png")
    assert shown(probe(tmp_path / "moving.gif")).format == "JPEG"
    assert shown(probe(tmp_path / "wide.jpg")).size == (8192, 4)


@pytest.mark.parametrize(
    ("name", "format", "suffix", "copied"),
    [
        ("a.JPG", "PNG", ".JPG", True),
        ("a.jfif", "JPEG", ".jpg", True),
        ("a.jpg", "GIF", ".png", False),
    ],
)
def test_exported_copies_are_files_that_trainers_read(tmp_path, name, format, suffix, copied):
    noise().save(tmp_path / name, format)
    copy = for_export(probe(tmp_path / name))
    assert (copy.suffix, copy.data == (tmp_path / name).read_bytes()) == (suffix, copied)


@pytest.mark.parametrize("harm", ["none", "cut", "marker", "table"])
def test_a_jpeg_is_refused_just_when_it_does_not_decode(tmp_path, harm):
    noise = np.random.default_rng(0).integers(256, size=(80, 100, 3), dtype=np.uint8)
    Image.fromarray(noise).save(file := tmp_path / "a.jpg")
    data = file.read_bytes()
    table = data.index(b"\xff\xc4") + 5
    harmed = {
        "none": data,
        "cut": data[:-900],
        "marker": data[:-900] + b"\xff\x10" + data[-900:],
        "table": data[:table] + b"\xff" + data[table + 1 :],
    }
    file.write_bytes(harmed[harm])
    if harm == "none":
        assert probe(file).width == 100
    else:
        with pytest.raises(OSError):
            Image.open(file).load()
        with pytest.raises(ImageError, match="truncated or damaged"):
            probe(file)
