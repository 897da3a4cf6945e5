"""Times the heat map against SciPy's weighted `gaussian_kde`: `python -m benchmarks.heat`."""

from timeit import repeat

import numpy as np
from scipy.stats import gaussian_kde

from vilod.atlas import heat

POINTS = 10_000


def main() -> None:
    rng = np.random.default_rng(0)
    points = rng.choice(rng.uniform(-0.8, 0.8, (8, 2)), POINTS) + rng.normal(0, 0.08, (POINTS, 2))
    weights = heat.uncertainty(rng.uniform(0, 1, POINTS))
    surface = heat.density(points, weights)
    nodes = np.reshape(np.meshgrid(surface.x, surface.y), (2, -1))

    def exact() -> np.ndarray:
        return gaussian_kde(points.T, weights=weights)(nodes)

    ours = np.median(repeat(lambda: heat.density(points, weights), number=1, repeat=25))
    theirs = np.median(repeat(exact, number=1, repeat=3))
    truth = exact()
    error = np.abs(surface.values.ravel() - truth).max() / truth.max()
    print(f"{POINTS:,} points on a grid of {len(surface.x)} × {len(surface.y)}")
    print(f"vilod {ours * 1000:.1f} ms, SciPy {theirs * 1000:.0f} ms: {theirs / ours:.0f} times")
    print(f"largest difference: {error:.2%} of the peak")


if __name__ == "__main__":
    main()
