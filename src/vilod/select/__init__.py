"""Strategies that choose the images to label next. Arrays in, arrays out."""

from vilod.select.base import Strategy
from vilod.select.kmeans import kmeans
from vilod.select.least_confidence import least_confidence
from vilod.select.random import random

STRATEGIES: dict[str, Strategy] = {
    "kmeans": kmeans,
    "least-confidence": least_confidence,
    "random": random,
}
