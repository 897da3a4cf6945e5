"""The exported graph against `predict`, with real weights, run by its own example."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from PIL import Image

from tests.learn.tiny_detectors import learner_of, tiny
from vilod import VilodError
from vilod.core import boxes as geometry
from vilod.learn.dense import training
from vilod.learn.fast import plan
from vilod.learn.full import learner, precision
from vilod.media.images import probe
from vilod.models.frozen import scaled
from vilod.ship import dense, fast, general

ALONE = """
import runpy, sys
sys.modules.update(dict.fromkeys(["torch", "vilod", "scipy", "onnx"]))
sys.argv = sys.argv[1:]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def expect_the_boxes_of_predict(project, photos, tmp_path, slack, average=np.mean):
    project.predict(photos, tmp_path / "own.json", min_score=0.3)
    own = json.loads((tmp_path / "own.json").read_text())
    names = {category["id"]: category["name"] for category in own["categories"]}
    report = project.export_model(tmp_path / "model")
    assert report.classes == list(names.values())
    files = [photos / image["file_name"] for image in own["images"]]
    command = [sys.executable, "-c", ALONE, tmp_path / "model" / "detect.py", *files]
    lines = subprocess.check_output([*command, "--min-score", "0.01"], text=True).splitlines()
    overlaps, gaps = [], []
    for image, line in zip(own["images"], lines, strict=True):
        theirs = json.loads(line)["objects"]
        for ours in (box for box in own["annotations"] if box["image_id"] == image["id"]):
            x, y, width, height = ours["bbox"]
            alike = [box for box in theirs if box["class"] == names[ours["category_id"]]]
            corners = np.array([box["box"] for box in alike])
            fits = geometry.iou(np.array([[x, y, x + width, y + height]]), corners)[0]
            overlaps.append(fits.max())
            gaps.append(abs(alike[fits.argmax()]["score"] - ours["score"]))
    assert len(overlaps) >= len(files)
    assert average(overlaps) > 1 - slack
    assert np.mean(gaps) < slack


def test_the_general_source_after_a_merge(empty_project, animals, tmp_path):
    with pytest.raises(VilodError, match="no model yet"):
        empty_project.export_model(tmp_path / "model")
    empty_project.add(animals)
    assert empty_project.train().method == "general detector"
    empty_project.classes.merge(1, into=4)
    (photos := tmp_path / "photos").mkdir()
    for photo in sorted(animals.glob("*.jpg"))[::4]:
        shutil.copy(photo, photos)
    expect_the_boxes_of_predict(empty_project, photos, tmp_path, slack=0.02)
    with pytest.raises(VilodError, match="holds files that vilod didn't write"):
        empty_project.export_model(photos)


def test_both_sources_on_tiles_and_another_shape(empty_project, data, tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "USEFUL", 0)
    monkeypatch.setattr(training, "STEPS", (120, 120))
    labels = sorted((data / "bccd" / "Annotations").iterdir())
    (cells := tmp_path / "cells").mkdir()
    for label in labels[:8]:
        shutil.copy(label, cells)
        shutil.copy(data / "bccd" / "JPEGImages" / f"{label.stem}.jpg", cells)
    empty_project.add(cells)
    assert empty_project.train().method == "general detector and dense head at 504 px"
    (photos := tmp_path / "photos").mkdir()
    with Image.open(data / "bccd" / "JPEGImages" / f"{labels[9].stem}.jpg") as photo:
        photo.save(photos / "whole.png")
        photo.crop((0, 0, 640, 400)).save(photos / "wide.png")
    # Eight-bit networks round anew on the least change of a pixel.
    expect_the_boxes_of_predict(empty_project, photos, tmp_path, slack=0.12)

    # On the very same pixels, the traced steps must be the learner's.
    model, frozen = empty_project.versions.require().model, empty_project.library.models
    photo = Image.open(photos / "wide.png")

    def render(size):
        return np.asarray(photo.resize(size, Image.Resampling.BICUBIC))

    def resized(_, side, multiple):
        return torch.tensor(render(scaled(photo.size, side, multiple)))

    for module in (dense, general):
        monkeypatch.setattr(module, "resized", resized)
    with torch.no_grad():
        boxes, scores, classes = fast.Detector(model, frozen, np.arange(3))(
            torch.tensor(np.asarray(photo))
        )
    (own,) = model.predict([empty_project.library.see(probe(photos / "wide.png"))])
    own = own[own.scores > 0.2]
    overlaps = geometry.iou(own.boxes, boxes.numpy())
    nearest = overlaps.argmax(axis=1)
    assert np.median(overlaps.max(axis=1)) > 0.99
    assert np.median(np.abs(scores.numpy()[nearest] - own.scores)) < 0.005
    assert (classes.numpy()[nearest] == own.classes).all()


@pytest.mark.parametrize("name", ["detr", "d_fine", "rf_detr", "faster-rcnn", "yolo"])
def test_a_full_detector_ships_with_the_same_example(
    name, empty_project, animals, tmp_path, monkeypatch
):
    # Near ties abound in an untrained network, and rounding would order them anew.
    monkeypatch.setattr(precision, "compute_type", lambda: torch.float32)
    monkeypatch.setattr(learner, "_calibration", lambda *_: np.array([2.0, 0.3]))
    empty_project.add(animals)
    empty_project.train(learner=learner_of(name), weights=tiny(name, tmp_path), side=96, epochs=1)
    photos = tmp_path / "photos"
    photos.mkdir()
    for number, size in enumerate([(150, 100), (70, 130)]):
        Image.open(sorted(animals.glob("*.jpg"))[number]).resize(size).save(
            photos / f"{number}.png"
        )
    # RF-DETR picks its queries by rank, and untrained, their scores are a thousandth apart.
    average = np.median if name == "rf_detr" else np.mean
    expect_the_boxes_of_predict(empty_project, photos, tmp_path, 0.03, average)
