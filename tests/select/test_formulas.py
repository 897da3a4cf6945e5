"""Each formula on a case that is worked out in the comments, or by a slow direct method."""

import numpy as np
import pytest
from PIL import Image, ImageFilter
from scipy.stats import gaussian_kde

from tests.select.pools import WIDTH, ask, choose, clusters, found, pool_of
from vilod.select import balanced
from vilod.select.coverage import Coverage, Space
from vilod.select.two_steps import least_similar
from vilod.select.usable import sharpness, usable

SCORES = [
    found(0.9, 0.7),  # mean 0.8; doubts 0.1 and 0.3
    found(0.95, 0.05),  # 0.95, as the second is below the minimum
    found(),  # 0; a doubt of 1
    found(0.9, 0.3, 0.3),  # 0.5; doubts 0.1, 0.7 and 0.7
    found(0.6),  # 0.6
    found(0.25),  # 0.25, as the minimum itself counts
]


@pytest.mark.parametrize(
    ("aggregate", "doubts", "order"),
    [
        ("mean", [0.2, 0.05, 1, 0.5, 0.4, 0.75], [2, 5, 3]),
        ("sum", [0.4, 0.05, 1, 1.5, 0.4, 0.75], [3, 2, 5]),
        ("max", [0.3, 0.05, 1, 0.7, 0.4, 0.75], [2, 5, 3]),
    ],
)
def test_algorithm_1(aggregate, doubts, order):
    pool = pool_of(clusters(6)[0], SCORES, aggregate=aggregate)
    assert ask("mean-confidence", pool, 3).utility == pytest.approx(doubts)
    assert choose("mean-confidence", pool, 3) == order


def test_weighting_towards_a_rare_class():
    # 5 and 1 labelled boxes give 1/6 and 1/2, which at a mean of 1 are 0.5 and 1.5.
    detections = [found((0.4, [1, 0])), found((0.7, [0, 1]))]
    pool = pool_of(clusters(2)[0], detections, clusters(1)[0], [[5, 1]], favour_rare=True)
    assert ask("mean-confidence", pool, 1).utility == pytest.approx([0.6 * 0.5, 0.3 * 1.5])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("least-confidence", [0.52, 0.45, 0]),
        ("margin", [1 - 0.16, 1 - 0.1, 0]),
        # 0.3523 + 0.3646 + 0.3219, and 0.3288 + 0.3593
        ("entropy", [1.0388, 0.6881, 0]),
    ],
)
def test_the_three_uncertainties_count_background_as_a_class(name, expected):
    detections = [
        found((0.8, [0.6, 0.4]), 0.99),  # 0.48, 0.32 and 0.2 for background; then a sure box
        found(0.45),  # 0.45, 0 and 0.55
        found(),
    ]
    utility = ask(name, pool_of(clusters(3)[0], detections), 1).utility
    assert utility == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", ["least-confidence", "margin", "entropy"])
def test_one_class_is_enough(name):
    detections = [found(score, classes=1) for score in (0.95, 0.5, 0.8)]
    assert choose(name, pool_of(clusters(3)[0], detections, classes=["cat"]), 1) == [1]


def test_the_second_step_keeps_the_least_similar_of_the_uncertain():
    angles = np.radians([0, 10, 100, 60, 180])
    embeddings = np.pad(np.column_stack([np.cos(angles), np.sin(angles)]), ((0, 0), (0, WIDTH - 2)))
    # After 0° comes 180°; then 100° is 80° from both, and 60° only 60°.
    assert least_similar(embeddings, 3) == [0, 4, 2]
    # A shortlist of four leaves out the sure image at 180°.
    detections = [found(score) for score in (0.5, 0.55, 0.6, 0.65, 0.99)]
    assert choose("margin", pool_of(embeddings, detections, shortlist=2), 2) == [0, 2]


def test_kmeans_takes_the_two_nearest_each_centre():
    embeddings, groups = clusters(20, 60, 5, noise=0.02)
    nearest = []
    for group in (1, 0, 2):
        members = np.flatnonzero(groups == group)
        away = np.linalg.norm(embeddings[members] - embeddings[members].mean(axis=0), axis=1)
        nearest.append(members[away.argsort()[:2]])
    assert choose("kmeans", pool_of(embeddings, clusters=3), 6) == np.ravel(nearest, "F").tolist()


def test_coverage_gains_match_a_direct_sum_after_every_pick():
    embeddings, labelled = clusters(9, 6, 5)[0], clusters(2, seed=1)[0]
    weights = np.linspace(0.1, 1, 20)
    mean = np.vstack([embeddings, labelled]).mean(axis=0)

    def alike(a, b):
        return (a - mean) @ (b - mean) / np.linalg.norm(a - mean) / np.linalg.norm(b - mean)

    coverage = Coverage(Space(embeddings, labelled, np.random.default_rng(0)), weights)
    known = list(labelled)
    for index in (12, 17, 3):
        coverage.take(index)
        known.append(embeddings[index])
        covered = [max(0, *(alike(image, other) for other in known)) for image in embeddings]
        direct = [
            sum(
                weights[j] * max(0, alike(image, other) - covered[j])
                for j, other in enumerate(embeddings)
                if j != i
            )
            for i, image in enumerate(embeddings)
        ]
        assert coverage.gains == pytest.approx(direct, abs=1e-4)


def test_uncertainty_is_the_weight_times_the_squared_heat():
    rng = np.random.default_rng(0)
    places, scores = rng.uniform(-1, 1, (60, 2)), rng.uniform(0.3, 1, 60)
    fine = np.arange(60) % 2 == 0
    pool = pool_of(clusters(60)[0], [found(s) for s in scores], places=places, usable=fine)
    heat = gaussian_kde(places.T, weights=(1 - scores) ** 2)(places.T)
    expected = (1 - scores) ** 2 * (heat / heat.max()) ** 2 * fine
    assert ask("uncertainty", pool, 5).utility == pytest.approx(expected, abs=0.01)
    assert fine[choose("uncertainty", pool, 25)].all()


def test_balanced_shifts_from_coverage_and_prizes_a_rare_class():
    shares = [balanced.coverage_share(np.ones((count, 2))) for count in (0, 15, 45, 500)]
    assert shares == pytest.approx([1, 0.5, 0.25, 0.2])
    assert balanced.coverage_share(np.tile([1.0, 0], (500, 1))) == 0.5
    # 16 boxes count as 8: log(1 + 8/8) for a class that has 7, and log(1 + 1/1) for one with none.
    assert balanced.worth(np.array([[16.0, 1]]), np.array([7, 0])) == pytest.approx(np.log(2))


def test_blurred_and_tiny_photos_are_unusable(data):
    files = sorted((data / "wildlife" / "train" / "images").iterdir())[::35]
    photos = [Image.open(file).convert("L").resize((320, 240)) for file in files]
    blurred = [photo.filter(ImageFilter.GaussianBlur(3)) for photo in photos[:5]]
    sharp = np.array([sharpness(np.asarray(photo)) for photo in [*photos, *blurred, photos[0]]])
    sides = np.append(np.full(len(sharp) - 1, 600), 90)
    assert usable(sharp, sides).tolist() == [True] * len(photos) + [False] * 6
