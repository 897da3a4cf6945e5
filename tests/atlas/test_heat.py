import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import gaussian_kde

from vilod.atlas import heat


def blobs(rng, count, groups):
    centres = rng.uniform(-0.8, 0.8, (groups, 2))
    return centres[np.arange(count) % groups] + rng.normal(0, 0.08, (count, 2))


def error_against_scipy(points, weights):
    """The largest difference on a sample of the nodes, as a share of SciPy's peak there."""
    surface = heat.density(points, weights)
    x, y = np.meshgrid(surface.x[::3], surface.y[::3])
    exact = gaussian_kde(points.T, weights=weights)([x.ravel(), y.ravel()])
    return np.abs(surface.values[::3, ::3].ravel() - exact).max() / exact.max()


def value_at(surface, x, y):
    return surface.values[np.abs(surface.y - y).argmin(), np.abs(surface.x - x).argmin()]


@settings(max_examples=30)
@given(st.integers(0, 999), st.integers(10, 400), st.integers(1, 6), st.booleans())
def test_the_density_is_scipys_within_two_percent_of_its_peak(seed, count, groups, local):
    rng = np.random.default_rng(seed)
    points, confidence = blobs(rng, count, groups), rng.uniform(0, 1, count)
    if local:  # Only one group is hard, which makes the kernel narrow.
        confidence[np.arange(count) % groups > 0] = 0.97
    assert error_against_scipy(points, heat.uncertainty(confidence)) < 0.02


def test_it_is_so_at_ten_thousand_points():
    rng = np.random.default_rng(0)
    assert error_against_scipy(blobs(rng, 10_000, 8), rng.uniform(0, 1, 10_000) ** 2) < 0.02


def test_a_crowd_is_hot_in_the_density_but_not_in_the_mean():
    rng = np.random.default_rng(0)
    crowd, few = rng.normal(0, 0.1, (900, 2)) - 0.6, rng.normal(0, 0.1, (30, 2)) + 0.6
    points = np.vstack([crowd, few])
    weights = heat.uncertainty(np.repeat([0.7, 0.3], [900, 30]))
    total, mean = heat.density(points, weights), heat.local_mean(points, weights)
    assert value_at(total, -0.6, -0.6) > 3 * value_at(total, 0.6, 0.6)
    assert value_at(mean, -0.6, -0.6) == pytest.approx(0.3**2, rel=0.02)
    assert value_at(mean, *few[0]) == pytest.approx(0.7**2, rel=0.02)
    assert value_at(mean, 0.6, -0.6) < 0.001


def test_the_mean_peaks_on_the_hardest_image_and_not_beyond_it():
    points = np.vstack([blobs(np.random.default_rng(0), 200, 4) / 2, [[0.55, 0.3]]])
    mean = heat.local_mean(points, np.append(np.full(200, 0.01), 1))
    assert value_at(mean, 0.55, 0.3) > 0.95 * mean.values.max()


def test_the_surer_an_image_is_empty_the_less_it_counts():
    counted = heat.presence(np.array([0, 0.025, 0.25, 0.9]), min_score=0.25)
    assert counted == pytest.approx([0, 0.01, 1, 1])


@pytest.mark.parametrize("estimate", [heat.density, heat.local_mean])
@pytest.mark.parametrize(
    ("points", "weights"),
    [
        ([[0.2, 0.3]], [1]),
        ([[0.2, 0.3]] * 5, [1] * 5),
        ([[0.2, 0.3], [-0.8, -0.7], [0.7, 0.8]], [1, 0, 0]),
        ([[0.1, 0.2], [0.2, 0.3], [0.3, 0.4]], [0.1, 1, 0.1]),
    ],
)
def test_points_without_a_spread_peak_where_the_weight_is(estimate, points, weights):
    surface = estimate(np.array(points), np.array(weights, float))
    assert value_at(surface, 0.2, 0.3) > 0.9 * surface.values.max() > 0
