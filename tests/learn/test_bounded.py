import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vilod.learn.bounded import KEPT_PER_CLASS, resting

COMMON = np.array([0, 0])


def last(count, new):
    return np.arange(count) >= count - new


@given(st.integers(0, 300), st.integers(0, 20), st.integers(0, 99))
def test_every_new_image_and_a_fixed_number_of_earlier_ones_take_part(earlier, new, seed):
    is_new = last(earlier + new, new)
    rests = resting([COMMON] * len(is_new), is_new, (60, 20), [seed])
    assert not rests[is_new].any()
    assert (~rests).sum() == min(earlier, 60) + new


def test_an_import_keeps_the_ratio():
    assert (~resting([COMMON] * 500, last(500, 50), (60, 20), [0])).sum() == 150 + 50


def test_a_rare_class_is_always_drawn_and_the_others_take_turns():
    classes = [np.array([1])] * 3 + [np.array([0, 2])] * 20 + [COMMON] * 977
    draws = np.array([~resting(classes, last(1000, 0), (60, 20), [0, n]) for n in range(150)])
    assert draws[:, :3].all()
    assert (draws[:, 3:23].sum(axis=1) >= KEPT_PER_CLASS).all()
    assert draws.any(axis=0).mean() > 0.99
