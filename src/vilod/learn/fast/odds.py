"""The regression behind the scorer."""

import numpy as np
from scipy.special import expit

from vilod.core.arrays import Floats


def fit_odds(cues: Floats, targets: Floats, prior: Floats, firmness: float) -> Floats:
    """Logistic regression on targets from 0 to 1 that stays near `prior` while examples are few."""

    def loss(weights: Floats) -> float:
        odds, shift = cues @ weights, weights - prior
        return float((np.logaddexp(0, odds) - targets * odds).sum() + firmness / 2 * shift @ shift)

    weights = prior.astype(np.float64)
    for _ in range(30):
        chance = expit(cues @ weights)
        slope = cues.T @ (chance - targets) + firmness * (weights - prior)
        curvature = (cues.T * (chance * (1 - chance))) @ cues + firmness * np.eye(len(prior))
        step = np.linalg.solve(curvature, slope)
        while loss(weights - step) > loss(weights) + 1e-9:
            step /= 2
        weights = weights - step
        if np.abs(step).max() < 1e-4:
            break
    return weights
