"""What goes to a node and what comes back, with a stand-in for Ray that pickles as it does."""

import pickle
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from tests.support import draw_pictures
from vilod.core.detections import Detections
from vilod.core.errors import ImageError, VilodError
from vilod.jobs.cluster.node import Carried
from vilod.learn.base import Needs
from vilod.media.images import load, probe
from vilod.project.batches import Detect, for_each
from vilod.project.shards import spread
from vilod.store.cache import Cache

computed = []


class Node:
    def __init__(self, change=lambda batch: batch):
        self.change = change

    def workers(self, tick):
        return 2

    def map(self, work, batches, tick):
        for number, batch in reversed(list(enumerate(batches))):
            work, batch = pickle.loads(pickle.dumps((work, self.change(batch))))
            yield number, pickle.loads(pickle.dumps(work(batch)))


def brightness(sides, image):
    def compute(side):
        value = np.array([image.pixels((side, side)).mean()])
        computed.append(side)
        return {"value": value}

    kinds = {f"mean-{side}-{image.models}": partial(compute, side) for side in sides}
    return [image.cached(*pair)["value"].item() for pair in kinds.items()]


class PixelModel:
    needs = Needs(proposals=False, pixels=True)

    def predict(self, images):
        computed.extend(images)
        boxes = [np.array([[0, 0, 9, image.pixels((1, 1)).max()]], np.float32) for image in images]
        return [Detections(b, np.zeros(1, int), np.ones(1), np.ones((1, 1))) for b in boxes]


@pytest.fixture
def files(tmp_path):
    return [probe(path) for path in sorted(draw_pictures(tmp_path / "pictures", 5).iterdir())]


@pytest.fixture
def run(files, tmp_path):
    def run(task, node=None, weights="same"):
        computed.clear()
        models = Carried("same", weights, partial(str, weights))
        cache = Cache(tmp_path / "cache")
        return spread(node or Node(), task, files, cache, models, lambda done: None)

    return run


def measure(*sides):
    return for_each(partial(brightness, sides))


def test_finished_work_is_not_repeated(run, files):
    first = run(measure(4))
    assert first == [[np.mean(load(file, (4, 4)))] for file in files] and computed == [4] * 5
    assert run(measure(4)) == first and computed == []
    assert [values[:1] for values in run(measure(4, 8))] == first and computed == [8] * 5


def test_a_full_detector_resumes_too(run):
    task = Detect(Carried(PixelModel(), "key", partial(PixelModel)), remember=True)
    first = [found.boxes.tolist() for found in run(task)]
    assert len(computed) == 5
    assert [found.boxes.tolist() for found in run(task)] == first and computed == []


def test_a_damaged_entry_is_made_again(run, files, tmp_path):
    first = run(measure(4))
    Cache(tmp_path / "cache").path("mean-4-same", files[2].digest).write_bytes(b"broken")
    assert run(measure(4)) == first and computed == [4]
    assert run(measure(4)) == first and computed == []


def test_an_image_that_is_gone_is_the_only_one_to_fail(run, files):
    files[1].path.unlink()
    failed = [isinstance(outcome, ImageError) for outcome in run(measure(4))]
    assert failed == [False, True, False, False, False]


def test_a_node_without_the_images_is_the_one_at_fault(run, tmp_path):
    def unmounted(batch):
        return replace(batch, files=[replace(f, path=tmp_path / "elsewhere") for f in batch.files])

    with pytest.raises(VilodError, match="can't read an image that this machine can"):
        run(measure(4), Node(unmounted))


def test_a_node_with_other_weights_is_refused(run):
    with pytest.raises(VilodError, match="other weights"):
        run(measure(4), weights="newer")
