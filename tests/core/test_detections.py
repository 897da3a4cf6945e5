import numpy as np
import pytest

from vilod.core.detections import Detections, majority

BOXES = np.arange(12.0).reshape(3, 4)
FOUND = Detections(BOXES, np.array([0, 1, 0]), np.array([0.9, 0.6, 0.5]), np.eye(2)[[0, 1, 0]])


def test_each_class_has_its_own_threshold():
    kept = FOUND.above(np.array([0.5, 0.7]))
    assert kept.boxes.tolist() == BOXES[[0, 2]].tolist()
    assert kept.probabilities.tolist() == [[1, 0], [1, 0]]
    assert len(FOUND.above(np.ones(2))) == 0


def test_arrays_of_different_lengths_are_refused():
    with pytest.raises(ValueError, match="3 detections"):
        Detections(BOXES[:2], FOUND.classes, FOUND.scores, FOUND.probabilities)


@pytest.mark.parametrize(("classes", "expected"), [([], None), ([2, 1, 2], 2), ([3, 1], 1)])
def test_majority(classes, expected):
    assert majority(np.array(classes, int)) == expected
