"""The sources' candidates on one scale, as `learn.fast.scorer` ranks them."""

from typing import NamedTuple

import torch
from torch import Tensor

from vilod.learn.fast.scorer import MIN_SCORE, SAME_BOX, SAME_OBJECT, Scorer, Source
from vilod.ship.tensors import Candidates, areas, constant, earlier, intersections, iou, suppress


class _Ranked(NamedTuple):
    boxes: Tensor
    classes: Tensor
    scores: Tensor
    sureness: Tensor
    cues: Tensor


def detect(scorer: Scorer, offered: dict[str, Candidates]) -> tuple[Tensor, Tensor, Tensor]:
    """Boxes, scores and classes, best first."""
    ranked = {name: _rank(offered[name], scorer.sources[name]) for name in sorted(offered)}
    parts = []
    for origin, (name, found) in enumerate(ranked.items()):
        others = [other for key, other in ranked.items() if key != name]
        cues = torch.cat([found.cues, _context(found, others)], dim=1)
        odds = (cues * constant(scorer.sources[name].weights)).sum(dim=1)
        parts.append((found.boxes, odds, found.classes, torch.zeros_like(odds) + origin))
    boxes, odds, classes, origins = map(torch.cat, zip(*parts, strict=True))
    kept = suppress((iou(boxes, boxes) > SAME_OBJECT) & (origins[:, None] != origins), odds)
    offset, slope = scorer.calibration.tolist()
    scores = (offset + slope * odds).sigmoid()
    kept = kept[((scores[kept] >= MIN_SCORE) & (areas(boxes[kept]) > 0)).nonzero()[:, 0]]
    return boxes[kept], scores[kept], classes[kept]


def _rank(found: Candidates, source: Source) -> _Ranked:
    joined = (found.opinions * constant(source.trust[:, None])).sum(dim=1)
    sureness, classes = joined.softmax(dim=1).max(dim=1)
    cues = torch.cat([torch.ones_like(sureness)[:, None], found.cues], dim=1)
    scores = (cues * constant(source.own)).sum(dim=1).sigmoid() * sureness
    scores = scores * (areas(found.boxes) > 0)
    limits = SAME_BOX + (float(source.same_object) - SAME_BOX) * (classes[:, None] == classes)
    kept = suppress(iou(found.boxes, found.boxes) > limits, scores)
    return _Ranked(*(column[kept] for column in (found.boxes, classes, scores, sureness, cues)))


def _context(found: _Ranked, others: list[_Ranked]) -> Tensor:
    boxes, sizes = found.boxes, areas(found.boxes).clamp(min=1e-12)
    better = (earlier(sizes) & (found.classes[:, None] == found.classes)) * found.scores
    seconded = [torch.zeros_like(sizes)] * 2
    for other in others:
        overlaps = iou(boxes, other.boxes)
        views = ((overlaps - 0.45) / 0.5).clamp(0, 1), overlaps > 0.5
        seconded = [(view * other.scores).amax(dim=1) for view in views]
    cues = [
        found.sureness.log(),
        (iou(boxes, boxes) * better).amax(dim=1),
        (intersections(boxes, boxes) / sizes[:, None] * better).amax(dim=1),
        (sizes / sizes[0]).log().clamp(-6, 0) / 2,
    ]
    return torch.stack([*cues, *seconded], dim=1)
