"""The general source's candidates, as `learn.fast.general` finds them."""

import torch
from torch import Tensor
from torch.nn import functional

from vilod.learn.fast.general import AKIN, General
from vilod.models.features import PATCH
from vilod.models.frozen import LOOKS_SIDE, MIN_OBJECTNESS, PROPOSAL_SIDE
from vilod.ship.tensors import Candidates, areas, constant, logits, looks_of, shape
from vilod.ship.views import Networks, resized, whole


def queries(networks: Networks, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """DETR's boxes as shares of the image, their objectness, and the log of their familiarity."""
    answers, boxes = whole(networks, "Queries", resized(pixels, PROPOSAL_SIDE, 32))
    middle, half = boxes[:, :2], boxes[:, 2:] / 2
    return (
        torch.cat([middle - half, middle + half], dim=1).clamp(0, 1),
        1 - answers.softmax(dim=1)[:, -1],
        answers[:, :-1].log_softmax(dim=1).amax(dim=1),
    )


def candidates(
    general: General,
    networks: Networks,
    pixels: Tensor,
    boxes: Tensor,
    objectness: Tensor,
    familiarity: Tensor,
) -> Candidates:
    kept = ((objectness > MIN_OBJECTNESS) | (objectness == objectness.max())).nonzero()[:, 0]
    boxes, objectness = boxes[kept], objectness[kept]

    view = resized(pixels, LOOKS_SIDE, PATCH)
    rows, columns = shape(view)[:2] // PATCH
    looks = looks_of(whole(networks, "Tokens", view)[1:].reshape(rows, columns, -1), boxes)
    ours, objectness = logits(general.objects, looks), objectness.clamp(1e-4, 1 - 1e-4)
    likeness = (functional.normalize(looks) @ constant(general.centres.T)).amax(dim=1)
    cues = [
        (objectness / (1 - objectness)).log(),
        objectness.log(),
        ours.log_softmax(dim=1)[:, 1],
        familiarity[kept],
        (areas(boxes) + 1e-4).log() / 2 + 1,
        (10 * (likeness - AKIN)).clamp(-4, 0),
    ]
    return Candidates(boxes, logits(general.kinds, looks)[:, None], torch.stack(cues, dim=1))
