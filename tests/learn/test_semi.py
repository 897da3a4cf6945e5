"""Strong views, pseudo-labels, and the choice between teacher and student."""

from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from vilod.core import boxes as geometry
from vilod.core.detections import Detections, Labels
from vilod.core.distortion import Distortion
from vilod.core.progress import silent
from vilod.learn.base import Example, Trained
from vilod.learn.semi.learner import SemiSupervised
from vilod.learn.semi.pseudo import Teaching, pseudo_examples
from vilod.learn.semi.views import Unlabeled

SIZE = (200, 120)
NONE = np.empty((0, 4), np.float32)
LEFT, RIGHT = [20, 40, 60, 80], [130, 40, 170, 80]
MIRROR = Distortion(1.0, np.zeros(2), np.ones(3), NONE)
THRESHOLDS = np.array([0.5, 0.8])


def found(*rows):
    """Each row is a box, a class and a score."""
    boxes = np.array([row[0] for row in rows], np.float32).reshape(-1, 4)
    classes = np.array([row[1] for row in rows], np.int64)
    return Detections(boxes, classes, np.array([row[2] for row in rows]), np.eye(2)[classes])


def labels(*boxes):
    boxes = np.array(boxes, np.float32).reshape(-1, 4)
    return Labels(boxes, np.zeros(len(boxes), np.int64), NONE, np.ones(2, bool))


@dataclass
class Shown:
    """An image, with what a model finds in it."""

    detections: Detections = field(default_factory=found)
    size: tuple = SIZE


class Reader:
    thresholds = THRESHOLDS

    def predict(self, images):
        return [image.detections for image in images]


def unlabeled(weak=(), strong=(), distortion=MIRROR):
    return Unlabeled("image", Shown(found(*weak)), Shown(found(*strong)), distortion)


def taught(image, labelled="both"):
    return image.labels(image.weak.detections, image.strong.detections, THRESHOLDS, labelled)


@given(st.integers(0, 2**32), st.integers(0, 140), st.integers(0, 60), st.integers(30, 60))
def test_a_box_follows_its_pixels_into_the_strong_view_and_back(seed, x, y, side):
    drawn = Distortion.drawn(seed)
    distortion = Distortion(drawn.zoom, drawn.shift, np.ones(3), NONE)
    box = np.array([[x, y, x + side, y + side]], np.float32)
    image = Image.new("RGB", SIZE)
    image.paste((0, 0, 255), (x, y, x + side, y + side))
    moved = distortion.forward(box, SIZE)
    assert distortion.back(moved, SIZE) == pytest.approx(box, abs=1e-3)

    blue = distortion.apply(image, SIZE)[..., 2] > 180
    share = blue.sum() / geometry.areas(moved)[0]
    assert distortion.visible(box, SIZE)[0] == pytest.approx(share, abs=0.1)
    if share > 0.1:
        around = Image.fromarray(blue).getbbox()
        assert around == pytest.approx(geometry.clip(moved, *SIZE)[0], abs=1.5)


def test_each_class_has_its_threshold_and_doubtful_boxes_are_no_background():
    weak, strong = [(LEFT, 0, 0.6), (RIGHT, 1, 0.6)], [([140, 40, 180, 80], 0, 0.6)]
    result = taught(unlabeled(weak, [*strong, ([30, 40, 70, 80], 1, 0.6)]))
    assert (result.boxes.tolist(), result.ignored.tolist()) == ([LEFT], [RIGHT])


def test_a_box_that_the_other_view_does_not_show_is_dropped_unless_it_is_hidden_there():
    assert not len(taught(unlabeled([(LEFT, 0, 0.9)])).boxes)
    hole = Distortion(1.0, np.zeros(2), np.ones(3), np.array([[0.6, 0.2, 1.0, 0.8]]))
    image = unlabeled([(LEFT, 0, 0.9)], distortion=hole)
    assert taught(image).boxes.tolist() == [LEFT]
    in_view = image.in_strong_view(taught(image))
    assert (len(in_view.boxes), in_view.ignored.tolist()) == (0, [[140, 40, 180, 80]])
    # Labels from the strong view say nothing about what lies under its holes.
    assert geometry.share_inside(np.array([LEFT]), taught(image, "strong").ignored) == [1]


@pytest.mark.parametrize(
    ("labelled", "left", "learned"),
    [("weak", 20, ["strong"]), ("strong", 24, ["weak"]), ("both", 22, ["weak", "strong"])],
)
def test_the_student_learns_from_the_other_view(labelled, left, learned):
    image = unlabeled([(LEFT, 0, 0.9)], [([140, 40, 176, 80], 0, 0.9)])
    assert taught(image, labelled).boxes.tolist() == [[left, 40, 60, 80]]
    examples = pseudo_examples(Reader(), [image], Teaching(labelled=labelled), 5, silent)
    assert [e.image for e in examples] == [getattr(image, view) for view in learned]
    assert all(e.pseudo and not e.measures and e.group == 5 for e in examples)


def test_one_threshold_can_stand_for_all_classes():
    image = unlabeled([(LEFT, 0, 0.65)], [([140, 40, 180, 80], 0, 0.65)])
    counts = [
        len(pseudo_examples(Reader(), [image], Teaching(threshold), 0, silent)[0].labels.boxes)
        for threshold in (None, 0.7)
    ]
    assert counts == [1, 0]


@pytest.mark.parametrize(("box", "kept"), [(LEFT, True), (RIGHT, False)])
def test_held_out_labels_choose_between_teacher_and_student(box, kept):
    class Learner:
        def fit(self, examples, *_):
            assert [example.pseudo for example in examples] == [False, True, True]
            assert examples[-1].labels.checked.tolist() == [True, False]
            return Trained(Reader(), [found((box, 0, 0.9))], "student", True)

    teacher = Trained(Reader(), [found(([20, 40, 60, 70], 0, 0.9))], "teacher", False)
    # The second class was added since.
    older = replace(labels(LEFT), checked=np.array([True, False]))
    examples = [Example(Shown(), older, "labelled", 0)]
    step = SemiSupervised(Learner(), [unlabeled()], Teaching())
    chosen, outcome = step.go_on(teacher, examples, 0, silent)
    assert (chosen.method, outcome.kept) == ("student" if kept else "teacher", kept)

    unjudged = Trained(Reader(), None, "teacher", False)
    assert step.go_on(unjudged, examples, 0, silent) == (unjudged, None)
