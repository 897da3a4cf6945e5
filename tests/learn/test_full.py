"""The full detectors' loop on tiny networks, and each detector overfitting real images."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
import torch
from PIL import Image

from tests.learn.tiny_detectors import CONFIGS, learner_of, tiny
from tests.support import slow
from vilod import Project, VilodError
from vilod.core.detections import Detections, Labels
from vilod.core.distortion import GREY, Distortion
from vilod.core.progress import silent
from vilod.learn import learner_named
from vilod.learn.base import Example, Recipe, Start
from vilod.learn.full import feed, kinds, loop, precision, stepping
from vilod.learn.full.detr_family import DetrFamily
from vilod.learn.full.lineage import Lineage
from vilod.learn.full.model import encode
from vilod.learn.full.network import Network, Rates, Target, adapter
from vilod.learn.full.views import View
from vilod.learn.metrics import evaluate
from vilod.learn.teaching import teachers_labels
from vilod.project.learning.examples import read_lesson
from vilod.project.learning.recipes import ungrouped_examples

LEARNER = learner_named("transformers")
NONE = np.empty((0, 4), np.float32)


@dataclass(frozen=True)
class Drawn:
    picture: Image.Image
    size: tuple[int, int] = (120, 90)

    def pixels(self, size):
        return np.asarray(self.picture.resize(size))


def drawn(number):
    """A red or a green rectangle on black."""
    x, y = np.random.default_rng(number).integers(5, 45, 2).tolist()
    picture, box = Image.new("RGB", (120, 90)), (x, y, x + 50, y + 40)
    picture.paste(["red", "lime"][number % 2], box)
    labels = Labels(np.array([box], np.float32), np.array([number % 2]), NONE, np.ones(2, bool))
    return Example(Drawn(picture), labels, f"image {number}", number)


EXAMPLES = [drawn(number) for number in range(20)]


class StopError(Exception):
    pass


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    return Recipe(epochs=2, weights=tiny("detr", tmp_path_factory.mktemp("weights")), side=64)


@pytest.fixture
def on_the_cpu(monkeypatch):
    """For tests that compare weights bit by bit. A GPU adds gradients up in any order."""
    monkeypatch.setenv("VILOD_DEVICE", "cpu")


def fit(examples, recipe, start=None, progress=silent, watch=None, **changes):
    return LEARNER.fit(examples, start, 3, progress, watch, replace(recipe, **changes))


def same_weights(a, b):
    return all(np.array_equal(v, b.model.stored[k]) for k, v in a.model.stored.items())


def held_out(trained, examples):
    return {e.key for e, found in zip(examples, trained.held_out, strict=True) if found is not None}


@pytest.mark.parametrize("name", CONFIGS)
def test_a_model_in_two_halves_is_the_model_and_trains(name, tmp_path):
    recipe = Recipe(epochs=1, weights=tiny(name, tmp_path), side=96)
    network = Network.load(fit(EXAMPLES[:2], recipe).model.stored).eval()
    source = adapter("transformers").pretrained(recipe.weights, silent).state
    name_of_first, first = next((k, v) for k, v in network.state_dict().items() if v.ndim == 4)
    assert torch.allclose(first, source[name_of_first], atol=1e-3) and network.class_layers()
    assert (network.background is not None) == (name in ("detr", "yolos"))
    pixels = torch.rand(1, 3, *network.size[::-1])
    with torch.no_grad():
        halves = network._finish(network.encode(pixels)).pred_boxes
        assert torch.allclose(halves, network._run(pixels).pred_boxes, atol=1e-6)


@pytest.mark.parametrize("freeze", [True, False])
def test_an_interrupted_training_ends_as_it_would_have(freeze, recipe, tmp_path, on_the_cpu):
    steps = []

    def stop_once(step, done, total):
        if step == "Training":
            steps.append(done)
            if done == 4 and steps.count(4) == 1:
                raise StopError

    with pytest.raises(StopError):
        fit(EXAMPLES[:12], recipe, progress=stop_once, folder=tmp_path, freeze=freeze)
    before = len(steps)
    resumed = fit(EXAMPLES[:12], recipe, progress=stop_once, folder=tmp_path, freeze=freeze)
    assert (steps[before], resumed.steps) == (4, 6)
    assert same_weights(resumed, fit(EXAMPLES[:12], recipe, freeze=freeze))


def test_a_frozen_trunk_learns_the_same_without_room_on_disk(
    recipe, monkeypatch, tmp_path, on_the_cpu
):
    kept = fit(EXAMPLES[:3], recipe)
    monkeypatch.setattr(kinds, "MAX_KEPT_BYTES", 0)
    assert same_weights(kept, fit(EXAMPLES[:3], recipe, folder=tmp_path))
    assert not list((tmp_path / "views").iterdir())


def test_float16_learns_from_the_first_steps(recipe, monkeypatch, on_the_cpu):
    for module in (precision, stepping):
        monkeypatch.setattr(module, "reduced_type", lambda _: torch.float16)
    one, two = (fit(EXAMPLES[:2], recipe, epochs=epochs) for epochs in (1, 2))
    assert not same_weights(one, two)


def test_the_best_epoch_is_kept(recipe, monkeypatch):
    scores, seen = iter([0.2, 0.6, 0.3]), []

    def scripted(found, *_):
        seen.append(found)
        return np.full((2, 2), next(scores))

    monkeypatch.setattr(loop, "evaluate", scripted)
    curves = []
    trained = fit(EXAMPLES[:4], recipe, watch=curves.append, epochs=3, validation=EXAMPLES[-2:])
    assert trained.method.endswith("epoch 2 of 3") and trained.held_out is None
    assert [point.map50 for point in curves[-1]] == [0.2, 0.6, 0.3]
    assert np.array_equal(trained.validated[0].boxes, seen[1][0].boxes)


def test_no_model_of_a_line_learns_from_the_images_that_judge_it(recipe):
    first = fit(EXAMPLES[:10], recipe, epochs=1)
    start, pseudo = Start(first.model, np.arange(2)), replace(drawn(30), pseudo=True)
    second = fit([*EXAMPLES, pseudo], recipe, start, epochs=1)
    then, now = held_out(first, EXAMPLES[:10]), held_out(second, [*EXAMPLES, pseudo])
    assert second.warm_started and (len(then), len(now)) == (2, 4) and pseudo.key not in now
    assert now & {e.key for e in EXAMPLES[:10]} == then

    start = Start(second.model, np.arange(2))
    assert not fit(EXAMPLES, recipe, start, epochs=1, held={pseudo.key}).warm_started
    assert not fit(EXAMPLES[10:], recipe, start, epochs=1).warm_started


def test_a_group_is_set_aside_whole():
    twins = [replace(example, group=example.group // 2) for example in EXAMPLES]
    for seed in range(5):
        aside = Lineage.new().set_aside(twins, seed)
        assert aside.sum() == 4 and (aside[::2] == aside[1::2]).all()
    assert not Lineage.new().set_aside(twins[:8], 0).any()


def test_resting_images_and_weightless_model_labels_teach_nothing(recipe, on_the_cpu):
    start = Start(fit(EXAMPLES[:4], recipe).model, np.arange(2))
    resting = [replace(example, resting=True) for example in EXAMPLES[:4]]
    assert fit([*resting, EXAMPLES[4]], recipe, start, validation=EXAMPLES[-1:]).steps == 2

    def with_class(index, weight):
        labels = replace(EXAMPLES[1].labels, classes=np.array([index]))
        guessed = replace(EXAMPLES[1], labels=labels, pseudo=True)
        return fit([EXAMPLES[0], guessed], recipe, pseudo_weight=weight)

    assert same_weights(with_class(0, 0), with_class(1, 0))
    assert not same_weights(with_class(0, 1), with_class(1, 1))


@pytest.mark.parametrize("name", ["detr", "d_fine", "faster-rcnn", "yolo"])
def test_classes_can_move_and_be_left_out_of_the_loss(name, tmp_path):
    recipe = Recipe(epochs=1, weights=tiny(name, tmp_path), side=96)
    trained = learner_named(learner_of(name)).fit(EXAMPLES[:2], None, 0, silent, None, recipe)
    old = Network.load(trained.model.stored)
    new = replace(old.blueprint, classes=3).build().eval()
    new.inherit(old.state_dict(), np.array([[0.0, 1], [0, 0], [1, 0]]))
    rows = new._class_rows
    before, after = (network.class_layers()[-1].weight for network in (old, new))
    assert torch.allclose(after[rows][[2, 0]], before[rows])

    features = [x.float() for x in encode(new, View(EXAMPLES[0]).pixels(new.size))]
    target = Target(*map(torch.tensor, View(EXAMPLES[0]).objects()))
    with new.train().blind_to(np.array([False, True, False])):
        new.losses(features, [target]).total.backward()
    slopes = sum(
        layer.bias.grad[rows].abs() for layer in new.class_layers() if layer.bias.grad is not None
    )
    assert slopes[0] > 0 and slopes[1] == 0


@pytest.mark.parametrize("seed", range(12))
def test_boxes_follow_their_objects_into_a_view(seed):
    distortion = replace(Distortion.drawn(seed), holes=NONE, colours=np.ones(3))
    view = View(drawn(2 * seed), bool(seed % 2), distortion if seed % 3 else None)
    red = view.pixels((240, 200)).astype(int) @ [1, -1, 0] > 128
    down, across = np.nonzero(red)
    shown = np.array([across.min(), down.min(), across.max() + 1, down.max() + 1])
    assert view.objects()[0][0] * [240, 200, 240, 200] == pytest.approx(shown, abs=2)


def test_a_teachers_doubtful_box_is_painted_over():
    boxes = np.array([[0, 0, 40, 40], [2, 0, 40, 40], [30, 30, 100, 80], [100, 0, 120, 20]], "f4")
    found = Detections(boxes, np.zeros(4, int), np.array([0.9, 0.4, 0.4, 0.1]), np.ones((4, 1)))
    labels = teachers_labels(found, np.array([0.5]))
    assert (labels.boxes.tolist(), labels.ignored.tolist()) == (
        [[0, 0, 40, 40]],
        [[30, 30, 100, 80]],
    )
    grey = (View(replace(EXAMPLES[0], labels=labels)).pixels((120, 90)) == GREY).all(axis=2)
    assert grey[60, 60] and not grey[35, 35] and not grey[10, 110]


def test_what_is_no_detector_is_refused(recipe, tmp_path):
    with pytest.raises(VilodError, match=r"dinov2-small as a detection model"):
        fit(EXAMPLES[:1], recipe, weights="facebook/dinov2-small")
    folder = tmp_path / "tiny-detr"
    tiny("detr", tmp_path)
    (folder / "preprocessor_config.json").write_text('{"image_mean": [null, 0.5, 0.5]}')
    with pytest.raises(VilodError, match="needs numbers in image_mean"):
        fit(EXAMPLES[:1], recipe, weights=str(folder))
    (folder / "preprocessor_config.json").unlink()
    with pytest.raises(VilodError, match=r"has no preprocessor_config\.json"):
        fit(EXAMPLES[:1], recipe, weights=str(folder))


def test_yolo_reads_a_checkpoint_and_stays_offline(tmp_path):
    learner = learner_named(learner_of("yolo"))
    from vilod.models.yolo import load_yolo, ultralytics

    model = load_yolo("yolo11n.yaml", silent)
    torch.save({"model": model.half()}, tmp_path / "best.pt")
    recipe = Recipe(epochs=1, weights=str(tmp_path / "best.pt"), side=64, freeze=True)
    stored = learner.fit(EXAMPLES[:2], None, 0, silent, None, recipe).model.stored
    assert np.array_equal(
        stored["weights.model.model.0.conv.weight"], model.model[0].conv.weight.data
    )
    assert not ultralytics().utils.ONLINE and Image.open.__module__ == "PIL.Image"
    (tmp_path / "notes.pt").write_text("no model")
    for weights in ("yolo11n.pt", str(tmp_path / "notes.pt")):
        with pytest.raises(VilodError, match=r"neither a \.pt file|as a YOLO model"):
            load_yolo(weights, silent)


@pytest.mark.parametrize(
    ("name", "pretrained", "side", "epochs"),
    [
        ("transformers", True, 256, 40),
        pytest.param("d_fine", False, 96, 300, marks=slow),
        pytest.param("rf_detr", False, 96, 500, marks=slow),
        pytest.param("faster-rcnn", True, 192, 60, marks=slow),
        pytest.param("yolo", False, 160, 250, marks=slow),
    ],
)
@pytest.mark.parametrize("float16", [False, True] if torch.cuda.is_available() else [False])
def test_overfits_a_few_real_images(
    name, pretrained, side, epochs, float16, animals, tmp_path, monkeypatch
):
    if float16:  # As on an older card.
        monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)
    learner = learner_named(learner_of(name))
    with Project(tmp_path / "project") as project:
        project.add(animals)
        found = ungrouped_examples(project.library, read_lesson(project.library))
    examples = [e for kind in (1, 3) for e in [e for _, e in found if kind in e.labels.classes][:2]]
    monkeypatch.setattr(feed, "DISTORTED_SHARE", 0)
    recipe = Recipe(epochs, side=side)
    if not pretrained:
        recipe = replace(recipe, weights=tiny(name, tmp_path), freeze=False)
        monkeypatch.setattr(
            DetrFamily, "rates", Rates(1e-3, 1e-3, 6e-3)
        )  # Random weights need more.
    model = learner.fit(examples, None, 0, silent, None, recipe).model
    detections = model.predict([example.image for example in examples])
    table = evaluate(detections, [example.labels for example in examples], model.thresholds)
    overall, map50 = np.nanmean(table[:, :2], axis=0)
    print(f"{name}: mAP50-95 {overall:.3f}, mAP50 {map50:.3f}")
    assert map50 >= 0.9 and overall >= 0.5
