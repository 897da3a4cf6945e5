"""A plain answer to "is more labeling still helping?"."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from vilod.project.learning.reports import Acceptance, Outlook, Verdict, VersionBrief

FEWEST_IMAGES = 10
"""For a point of the learning curve, and for a rate of acceptance, to be taken seriously."""
GROWTH = 1.5
"""The labels must have grown by this factor for a comparison. Twice as many is ideal."""
LEAST_GAIN = 0.02
MOST_NOISE = 0.05
"""A flat curve says nothing if a gain of this size could hide in its spread."""
MOSTLY_RIGHT = 0.8

ANSWERS: dict[Verdict, str] = {
    "unknown": "Too early to tell. Keep labeling.",
    "helping": "Yes. The model still gains from your labels.",
    "unclear": "Not visibly, but the estimate is still rough. Another round will tell more.",
    "stalled": "Not measurably. Look at its mistakes before you label more of the same.",
    "enough": "Hardly. The model already gets most images right.",
}


class _Point(NamedTuple):
    images: int
    map: float
    spread: float


def outlook(versions: Sequence[VersionBrief], acceptance: Acceptance) -> Outlook:
    """Compares the newest version with the one that had about half as many labels."""
    points = [
        _Point(v.images, v.quality.metrics.map, v.quality.spread.map)
        for v in reversed(versions)
        if v.quality and v.images >= FEWEST_IMAGES
    ]
    earlier = [point for point in points if point.images * GROWTH <= points[0].images]
    counted = acceptance.images >= FEWEST_IMAGES
    accepted = counted and acceptance.untouched >= MOSTLY_RIGHT * acceptance.images

    verdict: Verdict = "enough" if accepted else "unknown"
    curve = (
        f"The learning curve needs a model from {FEWEST_IMAGES} or more images, "
        "and a later one from half as many again."
    )
    if earlier:
        now = points[0]
        then = min(earlier, key=lambda point: abs(log(2 * point.images / now.images)))
        # The later labels include the earlier ones, so the two errors don't add up.
        gain, noise = now.map - then.map, max(now.spread, then.spread)
        curve = (
            f"From {then.images:,} to {now.images:,} labelled images, mAP50-95 went from "
            f"{then.map:.2f} to {now.map:.2f}. Chance accounts for about ±{noise:.2f}."
        )
        if gain > max(LEAST_GAIN, noise):
            verdict = "helping"
        elif not accepted:
            verdict = "stalled" if noise <= MOST_NOISE else "unclear"
        if gain < -noise:
            curve += " A fall is common when the newer images are harder, as suggested ones are."

    habit = "No image has been finished with a model’s help yet."
    if acceptance.images:
        habit = (
            f"You accepted the pre-labels untouched on {acceptance.untouched} of the last "
            f"{acceptance.images} {'image' if acceptance.images == 1 else 'images'}"
            f"{'' if counted else ', too few to go by'}."
        )
    return Outlook(
        verdict=verdict, answer=ANSWERS[verdict], reasons=[curve, habit], acceptance=acceptance
    )
