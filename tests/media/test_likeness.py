import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.media.clips import scene
from vilod.media.images import probe
from vilod.media.likeness import near_pairs, sketch
from vilod.media.scan import find_images


def pairs_among(paths):
    files = [probe(path) for path in paths]
    sketches = np.array([np.frombuffer(sketch(file), np.uint8) for file in files])
    return near_pairs(sketches, np.array([f.width / f.height for f in files])).tolist()


def test_another_shape_a_moved_object_and_blank_pictures_are_no_copies(tmp_path):
    visited = scene(0)
    ImageDraw.Draw(visited).rectangle((100, 100, 116, 116), "black")
    blanks = [Image.new("RGB", (320, 240), grey) for grey in ("#fff", "#fefefe")]
    images = [scene(0), scene(0).resize((160, 120)), scene(0, (320, 120)), visited, *blanks]
    for number, image in enumerate(images):
        image.save(tmp_path / f"{number}.jpg")
    assert pairs_among(find_images(tmp_path)) == [[0, 1]]


@pytest.mark.parametrize("name", ["bccd", "hardhat"])
def test_real_images_match_their_smaller_copies_and_nothing_else(data, tmp_path, name):
    paths = find_images(data / name)
    for number, path in enumerate(paths[:20]):
        with Image.open(path) as image:
            size = [side // (2 + number % 2) for side in image.size]
            image.resize(size).save(tmp_path / f"{number:02}.jpg", quality=50)
    assert pairs_among(paths + find_images(tmp_path)) == [[n, len(paths) + n] for n in range(20)]
