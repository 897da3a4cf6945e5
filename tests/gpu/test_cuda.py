"""An NVIDIA GPU against the CPU. The other tests use the GPU too, where there is one."""

import gc
import json
import os
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
import torch
from PIL import Image

from tests.learn.tiny_detectors import learner_of, tiny
from tests.models.tiny_finders import BUILDERS
from tests.support import VILOD
from vilod import VilodError
from vilod.core import boxes as geometry
from vilod.core.arrays import unit_rows
from vilod.core.parallel import each
from vilod.core.progress import silent
from vilod.learn.own.detector import open_detector
from vilod.media.images import probe
from vilod.models.frozen import FrozenModels
from vilod.models.words import load_finder
from vilod.project.records import Settings
from vilod.project.seen import SeenImage
from vilod.store.cache import Cache

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU with CUDA")
FULL = "The GPU's memory is full"


@pytest.fixture(autouse=True)
def on_the_gpu(monkeypatch):
    monkeypatch.setenv("VILOD_DEVICE", "cuda")


@pytest.fixture
def photos(animals):
    return [Image.open(file).convert("RGB") for file in sorted(animals.glob("*.jpg"))]


def shown(photo):
    return lambda size: np.asarray(photo.resize(size)), photo.size


def frozen(cache):
    return FrozenModels(Settings().embedder, Settings().proposer, cache / "models", silent)


@contextmanager
def spare_memory(megabytes):
    """Limits this process, and takes nothing from others."""
    gc.collect()
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + (megabytes << 20)
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        yield
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


@pytest.mark.parametrize(("cpu", "least"), [("cpu:0", 0.99), ("cpu", 0.85)], ids=["float", "int8"])
def test_frozen_models_on_several_threads_agree_with_the_cpu(
    cpu, least, photos, cache, monkeypatch
):
    def features():
        def of(photo):
            maps = models.map(*shown(photo), 504, mirrored=True)
            rows = models.embed(*shown(photo)), maps.patches.unpack(), maps.edges.unpack()
            return models.query(*shown(photo)).boxes, *map(unit_rows, rows)

        models = frozen(cache)
        return list(each(of, photos, "", silent))

    here = features()
    monkeypatch.setenv("VILOD_DEVICE", cpu)
    fits = [
        [geometry.iou(a[0][:1], b[0]).max()]
        + [(x * y).sum(axis=-1).mean() for x, y in zip(a[1:], b[1:], strict=True)]
        for a, b in zip(here, features(), strict=True)
    ]
    print("best box, embedding, patches, edges:", np.mean(fits, axis=0), np.min(fits, axis=0))
    assert np.min(fits) > least


@pytest.mark.parametrize("title", BUILDERS)
def test_a_word_detector_agrees_with_the_cpu(title, animals, cache, tmp_path, monkeypatch):
    torch.manual_seed(0)
    BUILDERS[title](folder := tmp_path / "finder")
    scene = SeenImage(probe(min(animals.glob("*.jpg"))), Cache(tmp_path / "cache"), frozen(cache))
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)  # Untrained, scores nearly tie.
    answers = []
    for name in ("cuda", "cpu"):
        monkeypatch.setenv("VILOD_DEVICE", name)
        with torch.inference_mode():
            answers.append(load_finder(str(folder), "", silent).run(scene, ["cat", "zebra"]))
    for here, there in zip(*answers, strict=True):
        assert here.is_cuda and torch.allclose(here.cpu(), there, rtol=0.01, atol=0.01)


def test_an_own_detector_agrees_with_the_cpu(photos, monkeypatch):
    here = open_detector(Settings().proposer, silent)
    monkeypatch.setenv("VILOD_DEVICE", "cpu")
    there = open_detector(Settings().proposer, silent)
    assert here.about == there.about and here.network.device.type == "cuda"
    for photo in photos[:3]:
        a, b = (detector.detect(*shown(photo)) for detector in (here, there))
        assert geometry.iou(a.boxes[:1], b.boxes[b.classes == a.classes[0]]).max() > 0.95


@pytest.mark.parametrize("name", ["fast", "transformers"])
def test_what_a_gpu_trained_predicts_and_ships_without_one(name, empty_project, animals, tmp_path):
    def without_gpu(*arguments):
        hidden = {"CUDA_VISIBLE_DEVICES": "", "VILOD_DEVICE": "", "VILOD_CACHE": tmp_path / "cache"}
        command = [*VILOD, *arguments, "--project", empty_project.folder]
        subprocess.run(command, env=os.environ | hidden, check=True)

    def best_boxes(file):
        boxes = sorted(json.loads(file.read_text())["annotations"], key=lambda box: box["score"])
        best = sorted({box["image_id"]: box["bbox"] for box in boxes}.items())
        return np.array([[x, y, x + w, y + h] for _, (x, y, w, h) in best])

    empty_project.add(animals)
    empty_project.train(learner=name, **{} if name == "fast" else {"epochs": 20, "side": 320})
    empty_project.predict(animals, tmp_path / "here.json", min_score=0.01)
    without_gpu("predict", animals, "--out", tmp_path / "there.json", "--min-score", "0.01")
    overlaps = geometry.iou(*(best_boxes(tmp_path / f) for f in ("here.json", "there.json")))
    assert len(overlaps) == 12 and np.median(overlaps.diagonal()) > 0.95
    without_gpu("export-model", "--out", tmp_path / "model")
    assert (tmp_path / "model" / "model.onnx").is_file()


@pytest.mark.parametrize("name", ["detr", "d_fine", "faster-rcnn", "yolo"])
def test_a_training_says_that_memory_is_full_and_a_smaller_one_fits(
    name, empty_project, animals, tmp_path
):
    empty_project.add(animals)
    options = {"learner": learner_of(name), "weights": tiny(name, tmp_path), "epochs": 1}
    with spare_memory(1_200):
        with pytest.raises(VilodError, match=f"{FULL}. Choose a smaller side"):
            empty_project.train(side=2_048, **options)
        assert empty_project.train(side=96, **options).version == 1


def test_indexing_says_that_memory_is_full_and_goes_on_later(
    empty_project, animals, tmp_path, monkeypatch
):
    monkeypatch.setattr(empty_project.workspace.cache, "folder", tmp_path / "cache")
    empty_project.add(animals)
    with spare_memory(0), pytest.raises(VilodError, match=FULL):
        empty_project.index()
    empty_project.index()
    assert empty_project.status().unreadable == 0


def test_a_training_gives_its_memory_back_and_leaves_chance_alone(empty_project, animals):
    empty_project.add(animals)
    empty_project.index()
    torch.cuda.reset_peak_memory_stats()
    before, chance = torch.cuda.memory_reserved(), torch.cuda.get_rng_state()
    empty_project.train(learner="transformers", epochs=1)
    taken = torch.cuda.max_memory_reserved() - before
    assert torch.cuda.memory_reserved() - before < taken / 2
    assert torch.equal(torch.cuda.get_rng_state(), chance)
