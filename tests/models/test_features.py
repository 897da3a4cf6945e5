import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vilod.models.features import Packed, looks_of
from vilod.models.frozen import scaled
from vilod.models.tiles import WIDE_TILE, stitched


@pytest.mark.parametrize(("bits", "error"), [(2, 0.36), (4, 0.12)])
def test_packing_keeps_a_cell_that_stands_out(bits, error):
    features = np.random.default_rng(0).normal(3, 1, (40, 40, 64)).astype(np.float32)
    features[5, 5] = 3 + 6 * (features[5, 5] - 3)
    packed = Packed.of(features, bits)
    lost = packed.unpack() - features
    assert packed.codes.nbytes == features.size * bits // 8
    assert lost.std() < error
    assert lost[5, 5].std() < 8 * error


def test_a_flat_image_packs():
    assert Packed.of(np.full((4, 4, 8), 2, np.float32), 2).unpack() == pytest.approx(2, abs=1e-4)


def test_looks_weigh_patches_by_their_area_in_the_middle_of_the_box():
    columns = np.tile(np.arange(10, dtype=np.float32)[None, :, None], (4, 1, 1))
    boxes = np.array([[0, 0, 1, 1], [0, 0, 0.5, 0.5], [0, 0, 0.25, 1], [1, 1, 1, 1]], np.float32)
    # The third box's middle runs from 0.5 to 2: half of column 0 and all of column 1.
    assert looks_of(columns, boxes)[:, 0] == pytest.approx([4.5, 2, 2 / 3, 9], abs=1e-3)


@given(st.integers(1, 200), st.integers(1, 200))
def test_tiles_join_without_a_seam(rows, columns):
    pixels = np.random.default_rng(0).integers(256, size=(rows, columns, 1), dtype=np.uint8)
    sizes = []

    def run(tile):
        sizes.append(tile.size)
        return tile[::8, ::8]

    assert (stitched(run, pixels.repeat(8, 0).repeat(8, 1), 8) == pixels).all()
    assert max(sizes) < 1.4 * WIDE_TILE


@given(st.integers(1, 20_000), st.integers(1, 20_000))
def test_any_shape_scales_to_a_bounded_view(width, height):
    across, down = scaled((width, height), 392, 56)
    assert across % 56 == down % 56 == 0
    assert 0.6 < across * down / 392**2 < 1.6
