"""Where on the map the model is unsure: kernel densities, by binning and FFT convolution."""

from dataclasses import dataclass

import numpy as np

from vilod.core.arrays import Floats

FEWEST_CELLS, MOST_CELLS = 96, 256
CELLS_PER_SIGMA = 4
MARGIN_SIGMAS = 3
KERNEL_SIGMAS = 4.5
NARROWEST = 0.01
"""The least width of a kernel, on a map from -1 to 1. Points on a line would give it none."""
NARROWEST_FOR_MEAN = 0.05


@dataclass(frozen=True)
class Surface:
    """`values[row, column]` belongs to the place `x[column], y[row]`."""

    x: Floats
    y: Floats
    values: Floats

    def at(self, points: Floats) -> Floats:
        from scipy.interpolate import interpn

        return interpn((self.y, self.x), self.values, points[:, ::-1])


def uncertainty(confidence: Floats) -> Floats:
    """The weight of an image in Holm's VILOD thesis (2025)."""
    return (1 - confidence) ** 2


def presence(best_score: Floats, min_score: float) -> Floats:
    """From 0 for an image that the model is sure is empty, to 1 for one with a detection."""
    return np.minimum(best_score / max(min_score, 1e-6), 1) ** 2


def density(points: Floats, weights: Floats) -> Surface:
    """The weighted Gaussian KDE with Scott's bandwidth, as `scipy.stats.gaussian_kde` has it."""
    shares = weights / weights.sum()
    covariance = _bandwidth(points, shares)
    x, y = _axes(points, covariance)
    area = 2 * np.pi * np.sqrt(np.linalg.det(covariance))
    return Surface(x, y, _smooth(points, shares, x, y, covariance) / area)


def local_mean(points: Floats, weights: Floats) -> Surface:
    """The density of the weights over that of the images, so that a crowd adds no heat."""
    from scipy.spatial import KDTree

    ones = np.ones(len(points))
    # A round kernel of half Scott's width: a mean needs fewer images than a density does.
    scott = np.sqrt(np.trace(_bandwidth(points, ones / len(points))) / 2)
    width = max(float(scott) / 2, NARROWEST_FOR_MEAN)
    covariance = np.eye(2) * width**2
    x, y = _axes(points, covariance)
    heat, images = (_smooth(points, each, x, y, covariance) for each in (weights, ones))
    # The ratio alone would carry the outermost image's value on into the void, and peak there.
    away, _ = KDTree(points).query(np.dstack(np.meshgrid(x, y)), distance_upper_bound=4 * width)
    return Surface(x, y, heat / np.maximum(images, 1e-6) * np.exp(-((away / width) ** 2) / 2))


def _bandwidth(points: Floats, shares: Floats) -> Floats:
    concentration = float(shares @ shares)  # One over the effective number of points.
    centred = points - shares @ points
    spread = (centred.T * shares) @ centred / max(1 - concentration, 1e-9)
    variances, directions = np.linalg.eigh(spread * concentration ** (1 / 3))
    return (directions * np.maximum(variances, NARROWEST**2)) @ directions.T


def _axes(points: Floats, covariance: Floats) -> tuple[Floats, Floats]:
    margin = MARGIN_SIGMAS * np.sqrt(np.diag(covariance))
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    # Along an axis, a slanted kernel is narrower than its shadow on that axis.
    widths = 1 / np.sqrt(np.diag(np.linalg.inv(covariance)))
    cells = np.clip((high - low) / widths * CELLS_PER_SIGMA, FEWEST_CELLS, MOST_CELLS).astype(int)
    return np.linspace(low[0], high[0], cells[0]), np.linspace(low[1], high[1], cells[1])


def _smooth(points: Floats, weights: Floats, x: Floats, y: Floats, covariance: Floats) -> Floats:
    """The sum of a kernel at each point, whose height is the point's weight."""
    step = np.array([x[1] - x[0], y[1] - y[0]])
    # Sharing a weight among the four nodes around it errs far less than rounding to the nearest.
    within, whole = np.modf((points - [x[0], y[0]]) / step)
    node = (whole[:, 1] * len(x) + whole[:, 0]).astype(int)
    binned = np.zeros(len(x) * len(y))
    for right, across in enumerate((1 - within[:, 0], within[:, 0])):
        for below, down in enumerate((1 - within[:, 1], within[:, 1])):
            binned += np.bincount(
                node + below * len(x) + right, weights * across * down, len(binned)
            )

    reach = np.ceil(KERNEL_SIGMAS * np.sqrt(np.diag(covariance)) / step)
    dx, dy = (np.arange(-cells, cells + 1) * size for cells, size in zip(reach, step, strict=True))
    (xx, xy), (_, yy) = np.linalg.inv(covariance)
    kernel = np.exp(-(xx * dx**2 + 2 * xy * np.outer(dy, dx) + yy * dy[:, None] ** 2) / 2)
    # By NumPy's FFT, as importing SciPy's `fftconvolve` would delay a server's first heat map.
    top, left = np.array(kernel.shape) // 2
    padded = len(y) + 2 * top, len(x) + 2 * left
    spectrum = np.fft.rfft2(binned.reshape(len(y), len(x)), padded) * np.fft.rfft2(kernel, padded)
    smooth = np.fft.irfft2(spectrum, padded, (0, 1))[top:, left:][: len(y), : len(x)]
    return np.maximum(smooth, 0)
