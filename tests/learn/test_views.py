import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from vilod.learn.dense.views import LEVELS, Bank, View

SIZE = 448, 336


def ramps(stride, offset):
    """A pyramid whose features are each cell's own place, in hundreds of pixels."""
    levels = []
    for level in range(LEVELS):
        step = stride * 2**level
        xs, ys = ((torch.arange(-(-length // step)) + 0.5) * step / 100 for length in SIZE)
        levels.append((torch.stack(torch.meshgrid(xs, ys, indexing="xy"), 2) + offset).bfloat16())
    return levels


BANK = Bank([View(ramps(14, offset), ramps(8, offset), SIZE) for offset in (0, 1)])


@given(st.integers(0, 1), st.floats(60, 200), st.floats(60, 120), st.floats(4, 160))
def test_features_are_read_where_the_window_lies(image, x, y, side):
    read = BANK.read(torch.tensor([image]), torch.tensor([[x, y, x + side, y + side]]), 3, 4)
    xs, ys = np.meshgrid(x + (np.arange(4) + 0.5) * side / 4, y + (np.arange(3) + 0.5) * side / 3)
    expected = np.array([xs, ys, xs, ys]) / 100 + image
    assert read[0].float().numpy() == pytest.approx(expected, abs=0.05)


def test_outside_the_image_is_zero():
    assert not BANK.read(torch.tensor([1]), torch.tensor([[-50.0, 0, -10, 40]]), 2, 2).any()
