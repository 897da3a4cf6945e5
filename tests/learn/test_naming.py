import numpy as np
import pytest

from vilod.core.detections import Detections
from vilod.learn.own.naming import match_names, translated


@pytest.mark.parametrize(
    ("theirs", "ours", "matches"),
    [
        (["Hard_Hat", "zebras", "car"], ["hard-hat", "Zebra", "cars"], [0, 1, 2]),
        (["glass", "glasses"], ["glasses", "glass"], [1, 0]),
        (["a", "A"], ["A", "a"], [1, 0]),
        (["猫", "cat", "bus"], ["猫", "category", "bush"], [0, None, None]),
    ],
)
def test_names_match(theirs, ours, matches):
    assert match_names(theirs, {name: index for index, name in enumerate(ours)}) == matches


def test_two_of_its_classes_that_are_one_of_ours_give_one_box():
    boxes = np.array([[0, 0, 10, 10]] * 3, np.float32)
    chances = np.full((3, 3), 0.2) + 0.4 * np.eye(3)
    found = Detections(boxes, np.arange(3), np.array([0.9, 0.8, 0.7]), chances)
    ours = translated(found, np.array([-1, 1, 1]), 2)
    assert (ours.classes.tolist(), ours.scores.tolist()) == ([1], [0.8])
    assert ours.probabilities.tolist() == [[0, 1]]
    assert len(translated(found[:0], np.array([-1, 1, 1]), 2)) == 0
