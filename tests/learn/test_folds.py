import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vilod.core.arrays import unit_rows
from vilod.core.detections import Labels
from vilod.learn.base import Example
from vilod.learn.fast import folds
from vilod.learn.groups import near_duplicate_groups


def examples_of(images):
    """Each image is its group and its boxes' classes."""
    numbers = np.unique([group for group, _ in images], return_inverse=True)[1]
    return [
        Example(None, Labels(None, np.array(classes, int), None, np.ones(3, bool)), str(i), group)
        for i, ((_, classes), group) in enumerate(zip(images, numbers, strict=True))
    ]


IMAGES = st.lists(st.tuples(st.integers(0, 20), st.lists(st.integers(0, 2))), min_size=1)


@given(IMAGES, st.integers(0, 9))
def test_a_group_stays_in_one_fold(images, seed):
    examples = examples_of(images)
    dealt = folds.deal(examples, {}, seed)
    pairs = {(example.group, fold) for example, fold in zip(examples, dealt, strict=True)}
    assert len(pairs) == len({example.group for example in examples})
    assert set(dealt) in ({folds.NO_FOLD}, set(range(folds.FOLDS)))


def test_images_keep_their_fold_as_others_join():
    examples = examples_of([(i, [i % 3]) for i in range(30)])
    first = folds.deal(examples[:10], {}, 0)
    earlier = dict(zip(folds.image_names(examples[:10]).tolist(), first, strict=True))
    assert (folds.deal(examples, earlier, 1)[:10] == first).all()


def test_a_rare_class_is_spread_over_the_folds():
    examples = examples_of([(i, [0, 1] if i < 3 else [0]) for i in range(30)])
    assert set(folds.deal(examples, {}, 0)[:3]) == {0, 1, 2}


def test_copies_share_a_group_but_a_fixed_camera_is_not_one():
    rng = np.random.default_rng(0)
    frames = unit_rows(1 + rng.normal(0, 0.1, (20, 384)))
    groups = near_duplicate_groups(np.vstack([frames, frames[:1]]))
    assert groups[0] == groups[-1]
    assert len(set(groups)) == 20
