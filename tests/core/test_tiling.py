import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vilod.core.tiling import gather, grid, scatter

layouts = st.tuples(
    st.integers(20, 500), st.integers(20, 500), st.integers(64, 200), st.integers(8, 32)
)


@given(layouts)
def test_tiles_cover_the_image_and_overlap(layout):
    width, height, side, overlap = layout
    tiles = grid(*layout)
    for axis, length in enumerate((width, height)):
        starts, ends = np.unique(tiles[:, axis::2], axis=0).T
        assert (starts[0], ends[-1]) == (0, length)
        assert set(ends - starts) == {min(side, length)}
        assert (ends[:-1] - starts[1:] >= overlap).all()


@given(layouts, st.integers(0, 30), st.integers(0, 2**31))
def test_boxes_come_back_from_the_tiles_as_they_were(layout, count, seed):
    rng, size = np.random.default_rng(seed), np.array(layout[:2])
    sides = rng.uniform(1, np.minimum(size, layout[2]), (count, 2))
    sides[:1] = rng.uniform(1, size)  # One may span many tiles.
    corners = rng.uniform(0, size - sides)
    boxes, classes = np.hstack([corners, corners + sides]), rng.integers(2, size=count)
    tiles = grid(*layout)
    indices, parts, scraps = zip(*scatter(boxes, tiles), strict=True)
    owners = np.repeat(np.arange(len(tiles)), list(map(len, indices)))
    indices = np.concatenate(indices)
    joined, largest = gather(np.vstack(parts), owners, classes[indices], tiles)
    assert sorted(indices[largest]) == list(range(count))
    np.testing.assert_allclose(joined, boxes[indices[largest]], atol=1e-6)
    assert not np.concatenate(scraps)[largest].any()


def test_loosely_drawn_parts_join_but_neighbours_and_other_classes_do_not():
    tiles = grid(180, 100, 100, 20)
    left = [(40, 10, 100, 40), (85, 50, 95, 60), (85, 80, 95, 90)]
    right = [(1, 18, 35, 33), (6, 61, 15, 70), (5, 80, 15, 90)]
    owners, classes = np.repeat([0, 1], 3), np.array([0, 0, 0, 0, 0, 1])
    joined, _ = gather(np.array(left + right, float), owners, classes, tiles)
    assert joined[0].tolist() == [40, 10, 115, 40]
    assert len(joined) == 5
