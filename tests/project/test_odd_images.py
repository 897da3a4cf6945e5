"""Images as phones, scanners and other systems save them, from import to export."""

import io
import unicodedata

import numpy as np
import pytest
from PIL import ExifTags, Image

from tests.media.clips import scene
from vilod import Project
from vilod.media.images import for_browser


def shown(project, image_id):
    return Image.open(io.BytesIO(for_browser(project.image(image_id).file)[0]))


@pytest.mark.parametrize("name", ["IMG_1.HEIC", "IMG_1.jpg"])
@pytest.mark.parametrize("tile", [None, 240])
def test_a_phones_heic_is_upright(empty_project, tmp_path, name, tile):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    scene(0).rotate(90, expand=True).save(tmp_path / name, "HEIF", exif=exif.tobytes(), quality=90)
    empty_project.add(tmp_path / name, tile=tile)
    expected = scene(0).crop((0, 0, tile or 320, 240))
    assert shown(empty_project, 1).size == expected.size
    assert np.abs(np.asarray(shown(empty_project, 1), int) - expected).mean() < 6


def test_a_16_bit_image_keeps_its_range_in_tiles_and_its_bytes(empty_project, tmp_path):
    ramp = np.tile(np.linspace(0, 4095, 200).astype(np.uint16), (100, 1))
    Image.fromarray(ramp).save(tmp_path / "scan.tif")
    before = (tmp_path / "scan.tif").read_bytes()
    last = empty_project.add(tmp_path / "scan.tif", tile=100).added
    assert shown(empty_project, 1).convert("L").getextrema() == (0, 127)
    assert shown(empty_project, last).convert("L").getextrema() == (128, 255)
    assert (tmp_path / "scan.tif").read_bytes() == before


def test_odd_names_junk_and_bad_files_in_one_folder(empty_project, tmp_path):
    folder = tmp_path / "set"
    hangul = unicodedata.normalize("NFD", "café 한글")
    names = [f"{hangul}.JPG", "50%20 #1.v2.jpeg", "a/001.jpg", "b/001.jpg", "x.jpg", "x.png"]
    for number, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        scene(number).save(folder / name)
        label = unicodedata.normalize("NFC", name.rpartition(".")[0] + ".txt")
        (folder / label).write_text("0 0.5 0.5 0.2 0.2\n")
    (folder / "classes.txt").write_text("cat\n")
    (folder / "__MACOSX").mkdir()
    for junk in (".DS_Store", "._x.jpg", "__MACOSX/y.jpg", "Thumbs.db", "empty.jpg"):
        (folder / junk).touch()

    report = empty_project.add(folder)
    assert (report.added, report.labeled) == (6, 6)
    assert [note.path for note in report.notes] == [
        str(folder / "empty.jpg"),
        str(folder / "x.txt"),
    ]
    assert {shown(empty_project, key).size for key in range(1, 7)} == {(320, 240)}
    empty_project.export("yolo", tmp_path / "out")
    with Project(tmp_path / "again") as again:
        assert again.add(tmp_path / "out").boxes == 6
        exported = {card.name.split("/")[-1] for card in again.labels.cards()}
    assert len(exported) == 6
    assert set(names[:2]) < exported
