import json
import shutil

import numpy as np
import pytest
from PIL import Image

from tests.media.clips import write_video
from tests.own import write_export
from vilod import VilodError
from vilod.media.video import read_frames
from vilod.store.cache import Cache


@pytest.fixture
def trained(empty_project, animals):
    empty_project.add(animals)
    empty_project.train()
    return empty_project


def test_a_video_gives_boxes_by_frame_and_a_drawn_video(trained, animals, tmp_path):
    photo = Image.open(min(animals.glob("2*.jpg"))).convert("RGB").resize((320, 240))
    blank = Image.new("RGB", photo.size, "grey")
    clip = write_video(tmp_path / "my clip.mp4", [photo] * 10 + [blank] * 5)
    trained.workspace.cache = Cache(tmp_path / "cache")
    report = trained.predict(clip, tmp_path / "found.json", every=0.5, draw=tmp_path / "drawn")
    found = json.loads((tmp_path / "found.json").read_text())
    names = [image["file_name"] for image in found["images"]]
    assert names == [f"my clip_{ms:09}.jpg" for ms in (0, 500, 1000)]
    assert [(box["image_id"], box["category_id"]) for box in found["annotations"]] == [
        (1, 2),
        (2, 2),
    ]
    assert (report.images, report.boxes) == (3, 2)
    assert not list(tmp_path.glob("cache/features/proposals*/*/*"))

    frames = list(read_frames(tmp_path / "drawn" / "my clip.mp4"))
    assert [frame.seconds for frame in frames] == [0, 0.5, 1]
    x, y, _, height = map(round, found["annotations"][0]["bbox"])
    edge = np.s_[y + 20 : y + height - 2, x : x + 2]
    assert np.abs(np.asarray(frames[0].image, int) - photo)[edge].mean() > 30


def test_drawings_keep_names_apart_and_touch_no_source(trained, animals, tmp_path):
    (photos := tmp_path / "photos" / "a").mkdir(parents=True)
    shutil.copy(min(animals.glob("2*.jpg")), photos / "x.jpg")
    Image.open(photos / "x.jpg").save(photos / "x.png")
    out = tmp_path / "found.json"
    for draw in (photos, tmp_path):
        with pytest.raises(VilodError, match=r"inside|didn't write"):
            trained.predict(photos.parent, out, draw=draw)
    trained.predict(photos.parent, out, draw=tmp_path / "drawn")
    assert sorted(p.name for p in (tmp_path / "drawn" / "a").iterdir()) == ["x.jpg", "x.png.jpg"]
    assert trained.predict(photos / "x.jpg", out).images == 1


@pytest.fixture
def detecting(small_project, tmp_path):
    """It finds a cat at 0.9 and a dog at 0.8, of which only the cat reaches its threshold."""
    own = write_export(tmp_path / "model", ("cat", "dog"), thresholds=(0.5, 0.85))
    small_project.detector.choose(own)
    return small_project


@pytest.mark.parametrize("source, into", [(1, 2), (2, 1)])
def test_of_merged_classes_the_lowest_threshold_counts(detecting, tmp_path, source, into):
    photo, out = detecting.labels.card(1).path, tmp_path / "found.json"
    detecting.serving.serve(1)
    assert detecting.predict(photo, out).boxes == 1
    detecting.classes.merge(source, into)
    assert [known.threshold for known in detecting.classes.all()] == [0.5]
    assert detecting.predict(photo, out).boxes == len(detecting.serving.predict(photo).objects) == 2


def test_predictions_replace_no_file_of_labels(detecting, tmp_path):
    photo = detecting.labels.card(1).path
    detecting.export("coco", tmp_path / "set", model_labels=True)
    listed = tmp_path / "images.json"
    listed.write_text(json.dumps({"images": [{"id": 1, "file_name": "a.jpg"}], "annotations": []}))
    for file in (listed, *tmp_path.glob("set/*/*.json")):
        before = file.read_bytes()
        with pytest.raises(VilodError, match="not a file of predictions"):
            detecting.predict(photo, file)
        assert file.read_bytes() == before
