"""Which of a pretrained detector's classes each of the project's is like.

A class layer that starts from those finds objects from the first step on, and only has to learn
to tell them apart. One that starts from nothing takes thousands of steps to get that far.
"""

from collections.abc import Sequence

import numpy as np
import torch

from vilod.core import boxes as geometry
from vilod.core.arrays import Floats
from vilod.core.progress import Progress
from vilod.learn.base import Example
from vilod.learn.full.model import encode
from vilod.learn.full.network import Network
from vilod.learn.full.views import View

IMAGES_A_CLASS = 4
MAX_IMAGES = 100
SAME_OBJECT = 0.5


@torch.no_grad()
def likeness(pretrained: Network, examples: Sequence[Example], progress: Progress) -> Floats:
    """For each class (row), the summed scores of the pretrained classes on some of its boxes."""
    shown = np.zeros(len(examples[0].labels.checked), int)
    chosen: list[Example] = []
    for example in (example for example in examples if not example.pseudo):
        if (shown[example.labels.classes] < IMAGES_A_CLASS).any() and len(chosen) < MAX_IMAGES:
            shown[example.labels.classes] += 1
            chosen.append(example)
    sums = np.zeros((len(shown), pretrained.blueprint.classes))
    for done, example in enumerate(chosen):
        progress("Matching the classes", done, len(chosen))
        features = encode(pretrained, View(example).pixels(pretrained.size))
        boxes, scores = (x.cpu().numpy() for x in pretrained.detect([f.float() for f in features]))
        true, classes = View(example).objects()
        np.add.at(sums, classes, (geometry.iou(true, boxes) >= SAME_OBJECT) @ scores)
    return sums
