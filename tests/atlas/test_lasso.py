import numpy as np
import pytest

from vilod.atlas.lasso import enclosed


def winding(points, polygon):
    """How often the outline goes around each point, from the angles at which it is seen."""
    rays = (polygon - points[:, None]) @ [1, 1j]
    return np.round(np.angle(np.roll(rays, 1, axis=1) / rays).sum(axis=1) / (2 * np.pi))


@pytest.mark.parametrize("seed", range(20))
def test_a_tangled_lasso_holds_what_it_goes_around_an_odd_number_of_times(seed):
    rng = np.random.default_rng(seed)
    scale = 10.0 ** rng.integers(-3, 2)
    polygon = scale * rng.uniform(-1, 1, (rng.integers(3, 40), 2)).round(1)
    points = (scale * rng.uniform(-1.2, 1.2, (2_000, 2))).astype(np.float32)
    assert (enclosed(*points.T, polygon) == winding(points, polygon) % 2).all()


@pytest.mark.parametrize("polygon", [[(0, 0)] * 3, [(-1, 0), (1, 0), (2, 0)]])
def test_a_lasso_without_area_holds_nothing(polygon):
    assert not enclosed(np.zeros(1), np.zeros(1), np.array(polygon, float)).any()


def test_an_image_without_a_place_is_outside():
    places = np.array([0.5, np.nan])
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
    assert enclosed(places, places, square).tolist() == [True, False]
