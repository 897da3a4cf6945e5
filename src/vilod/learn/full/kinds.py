"""The full detectors and their default recipes. This file needs no PyTorch."""

import math
from dataclasses import dataclass
from importlib.util import find_spec

from vilod.core.errors import VilodError, needs_extra

IMAGES_SHOWN = 6_000
"""By default a training has about this many images pass, within its kind's limits on epochs."""
MIRRORED_UP_TO = 500
"""With more images, a second view of each is not worth a frozen trunk's time."""
MAX_JUDGED = 300
"""Held-out images, which are predicted after every epoch."""
ASIDE_SHARE = 0.2
MAX_KEPT_BYTES = 8 << 30
"""Of a frozen trunk's outputs. Views past it are computed each time that they are shown."""


@dataclass(frozen=True)
class Kind:
    title: str
    summary: str
    module: str
    """It has `pretrained`, which gives a `Source`, and `NETWORK`."""
    weights: str
    epochs: tuple[int, int]
    batch: int
    freezes_on_cpu: bool = True
    seed: int | None = None
    package: str = "transformers"
    extra: str = ""

    def epochs_for(self, images: int) -> int:
        least, most = self.epochs
        return min(max(math.ceil(IMAGES_SHOWN / max(images, 1)), least), most)

    def obstacle(self) -> str | None:
        if find_spec(self.package):
            return None
        return needs_extra(self.title, self.extra)

    def require(self) -> None:
        if problem := self.obstacle():
            raise VilodError(problem)


KINDS = {
    "transformers": Kind(
        "DETR and its kin",
        "Any detection model of the transformers library, such as DETR, D-FINE or RF-DETR.",
        "vilod.learn.full.detr_family",
        weights="facebook/detr-resnet-50",
        epochs=(6, 50),
        batch=4,
    ),
    "faster-rcnn": Kind(
        "Faster R-CNN",
        "A ResNet-50 with a feature pyramid. Its heads start untrained, so it needs many labels.",
        "vilod.learn.full.faster_rcnn",
        weights="timm/resnet50.a1_in1k",
        epochs=(12, 50),
        batch=2,
        package="torchvision",
        extra="faster-rcnn",
    ),
    "yolo": Kind(
        "YOLO11n",
        "The smallest, and the quickest to predict. Ultralytics licenses it under the AGPL.",
        "vilod.learn.full.yolo",
        weights="Ultralytics/YOLO11/yolo11n.pt",
        epochs=(50, 50),
        batch=8,
        freezes_on_cpu=False,
        seed=42,
        package="ultralytics",
        extra="yolo",
    ),
}
