"""A detector that the user already has."""

import json
import shutil

import numpy as np
import onnx
import pytest
import torch
from PIL import Image

from tests.learn.tiny_detectors import learner_of, tiny
from tests.own import write_export
from tests.support import box, draw_pictures
from vilod import Project
from vilod.core.boxes import clip, iou
from vilod.core.distortion import GREY
from vilod.core.errors import VilodError
from vilod.core.progress import silent
from vilod.learn.full import precision
from vilod.learn.own.detector import open_detector
from vilod.models.runtime import session_of
from vilod.project.learning.training import has_news
from vilod.project.records import Edit
from vilod.ship import own
from vilod.ship.detect import Detector


def prelabels(project, image_id):
    project.prelabels.refresh([image_id])
    known = {each.id: each for each in project.classes.all()}
    found = project.labels.card(image_id).predictions
    return [(known[b.class_id].name, b) for b in found if b.score >= known[b.class_id].threshold]


def names(project, image_id=1):
    return [name for name, _ in prelabels(project, image_id)]


def test_it_prelabels_by_name_before_any_label_exists(small_project, tmp_path):
    project = small_project
    project.detector.choose(write_export(tmp_path / "export"))
    assert [each.class_id for each in project.detector.chosen().classes] == [1, None]
    ((name, found),) = prelabels(project, 1)
    assert name == "cat" and (found.x1, found.y1, found.x2, found.y2) == pytest.approx(
        (10, 10, 50, 40)
    )
    assert len(project.labels.proposals(1)) == 3 and project.status().labeled == 0

    # A merge maps names that differ, and a new name keeps its match.
    project.classes.merge(project.classes.add("bird"), into=2)
    project.classes.rename(1, "lynx")
    assert project.detector.follow_classes() and not project.detector.follow_classes()
    assert names(project) == ["lynx", "dog"]

    with pytest.raises(VilodError, match="not trained here"):
        project.export_model(tmp_path / "out")
    project.detector.drop()
    assert project.status().model is project.detector.chosen() is None
    assert project.labels.card(1).predictions == []


def test_the_fast_learner_takes_its_candidates_and_ships_with_it(empty_project, tmp_path):
    project, pictures = empty_project, draw_pictures(tmp_path / "pictures", 4)
    project.add(pictures)
    project.configure(batch_size=3)
    project.detector.choose(write_export(tmp_path / "export"), add_classes=True)
    assert project.status().classes == ["Cats", "bird"]
    for image_id in (1, 2, 3):
        assert project.detector.serves_first_round()
        project.labels.save(image_id, Edit(boxes=[box()]))
    assert not project.detector.serves_first_round()

    assert project.train().method == "general detector"
    assert names(project, 4) == ["Cats"]

    Image.new("RGB", (100, 80)).save(pictures / "nothing.png")
    project.predict(pictures, tmp_path / "found.json", min_score=0.01)
    here = json.loads((tmp_path / "found.json").read_text())
    project.export_model(tmp_path / "out")
    detect = Detector(tmp_path / "out")
    for image in here["images"]:
        scores = [a["score"] for a in here["annotations"] if a["image_id"] == image["id"]]
        there = detect(Image.open(pictures / image["file_name"]), 0.01)
        assert [one["score"] for one in there] == pytest.approx(scores, abs=0.03)

    # The model is fitted to this detector's candidates, so without it there is news to learn.
    assert not has_news(project.library, project.versions)
    project.detector.drop()
    assert has_news(project.library, project.versions)


def test_a_detector_that_cannot_serve_is_refused_and_the_old_one_stays(small_project, tmp_path):
    project, source = small_project, write_export(tmp_path / "export", ("cat", "emu"))
    project.detector.choose(source)
    (tmp_path / "cut.onnx").write_bytes((tmp_path / "export" / "model.onnx").read_bytes()[:99])
    foreign = onnx.load(tmp_path / "export" / "model.onnx")
    foreign.ClearField("metadata_props")
    onnx.save(foreign, tmp_path / "foreign.onnx")
    for bad, cause in [
        (" ", "Name the detector"),
        (tmp_path / "gone.pt", "does not exist"),
        (shutil.make_archive(source, "zip", source), "must be unpacked"),
        ("./gone", "does not exist"),
        (tmp_path / "cut.onnx", "not a readable ONNX"),
        (tmp_path / "foreign.onnx", "not written by"),
    ]:
        with pytest.raises(VilodError, match=cause):
            project.detector.choose(str(bad))
    assert project.detector.chosen().source == source

    write_export(tmp_path / "export", ("emu", "cat"))
    with Project(project.folder) as later, pytest.raises(VilodError, match="has changed"):
        later.prelabels.refresh([1])


def test_a_transformers_model_finds_an_animal(empty_project, animals, tmp_path):
    with Project(tmp_path / "truth") as truth:
        truth.add(animals)
        card = next(card for card in truth.labels.cards() if card.boxes)
        (true,), kinds = card.boxes, truth.status().classes
    empty_project.add(shutil.copy(card.path, tmp_path))
    for name in kinds:
        empty_project.classes.add(name)
    empty_project.detector.choose("facebook/detr-resnet-50")
    name, found = prelabels(empty_project, 1)[0]
    corners = np.array([[b.x1, b.y1, b.x2, b.y2] for b in (found, true)])
    assert name == kinds[true.class_id - 1] and iou(corners, corners).min() > 0.85


def yolo_file(folder):
    from vilod.models.yolo import load_yolo

    torch.manual_seed(0)
    model = load_yolo("yolo11n.yaml", silent)
    for layer in model.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1
    like_the_tests = torch.rand(1, 3, 640, 640)
    like_the_tests[:, :, 320:] = GREY[0] / 255
    model(like_the_tests)  # Sets the norms, or the layers' outputs fade or saturate.
    for branch in model.model[-1].cv3:
        branch[-1].bias.data += 4
    model.names = {index: f"kind {index}" for index in range(80)}
    torch.save({"model": model}, folder / "best.pt")
    return str(folder / "best.pt")


@pytest.mark.parametrize("name", ["detr", "yolo"])
def test_a_pretrained_model_finds_the_same_inside_an_export(name, tmp_path, monkeypatch):
    # Random weights would blow the rounding of bfloat16 up.
    monkeypatch.setattr(precision, "reduced_type", lambda _: None)
    source = yolo_file(tmp_path) if learner_of(name) == "yolo" else tiny(name, tmp_path)
    opened = open_detector(source, silent)
    assert opened.about.names[3] in ("kind 3", "LABEL_3")
    size = (opened.network.size[0], 320) if opened.padded else opened.network.size
    pixels = np.random.default_rng(0).integers(256, size=(*size[::-1], 3), dtype=np.uint8)
    here = opened.detect(lambda _: pixels, size)
    onnx.save(own.graph(opened), tmp_path / "own.onnx")
    boxes, scores, _ = session_of(tmp_path / "own.onnx", 1).run(None, {"image": pixels})
    overlaps = iou(here.boxes[:1], clip(boxes, *size))[0]
    assert here.scores[0] < 0.999 and overlaps.max() > 0.99
    assert scores[overlaps.argmax()] == pytest.approx(here.scores[0], abs=1e-3)
