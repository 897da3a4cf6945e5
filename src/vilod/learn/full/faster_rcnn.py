"""torchvision's Faster R-CNN, on a ResNet from timm."""

import json
from collections.abc import Sequence

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from vilod.core.errors import VilodError, cause_of
from vilod.core.progress import Progress
from vilod.learn.full.network import (
    Blueprint,
    Losses,
    Network,
    Rates,
    Source,
    Target,
    standardised,
)
from vilod.models.hub import fetch

try:
    from torchvision.models.detection import FasterRCNN
    from torchvision.models.detection.backbone_utils import resnet_fpn_backbone
    from torchvision.models.detection.image_list import ImageList
except (ImportError, RuntimeError) as error:
    raise VilodError(
        "torchvision does not fit this build of PyTorch. Install both from the same index, as "
        f"pytorch.org describes. Cause: {error}"
    ) from error

RESNETS = ("resnet18", "resnet34", "resnet50", "resnet101", "resnet152")
REGIONS = 128
"""For each image in a step. The paper's 512 take longer on a CPU than all else."""
PROPOSALS = 300


def pretrained(weights: str, progress: Progress) -> Source:
    folder = fetch(weights, progress).folder
    try:
        resnet = json.loads((folder / "config.json").read_bytes()).get("architecture")
        state = load_file(folder / "model.safetensors")
    except (ValueError, AttributeError, SafetensorError) as error:
        raise VilodError(f"Can't load {weights}. Cause: {cause_of(error)}.") from error
    if resnet not in RESNETS or "layer4.0.conv1.weight" not in state:
        raise VilodError(f"{weights} is not one of timm's plain ResNets: {', '.join(RESNETS)}.")
    return Source({"resnet": resnet}, {f"model.backbone.body.{k}": v for k, v in state.items()})


class FasterRcnn(Network):
    rates = Rates(trunk=3e-5, body=2e-4, classes=1e-3)
    same_object, background = 0.5, 0

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        self.model = FasterRCNN(
            resnet_fpn_backbone(backbone_name=blueprint.config["resnet"], weights=None),
            blueprint.classes + 1,
            rpn_post_nms_top_n_test=PROPOSALS,
            box_batch_size_per_image=REGIONS,
        )

    def trunk(self) -> list[nn.Module]:
        return [self.model.backbone.body]

    def class_layers(self) -> list[nn.Module]:
        return [self.model.roi_heads.box_predictor.cls_score]

    def encode(self, pixels: Tensor) -> list[Tensor]:
        given = self.model.transform
        stages = self.model.backbone.body(standardised(pixels, given.image_mean, given.image_std))
        return list(stages.values())

    def losses(self, features: list[Tensor], targets: Sequence[Target]) -> Losses:
        pyramid, frames = self._pyramid(features)
        scale = targets[0].boxes.new_tensor(self.size * 2)
        truth = [{"boxes": t.boxes * scale, "labels": t.classes + 1} for t in targets]
        proposals, first = self.model.rpn(frames, pyramid, truth)
        _, second = self.model.roi_heads(pyramid, proposals, frames.image_sizes, truth)
        classes = first["loss_objectness"] + second["loss_classifier"]
        boxes = first["loss_rpn_box_reg"] + second["loss_box_reg"]
        return Losses(classes + boxes, classes, boxes)

    def detect(self, features: list[Tensor]) -> tuple[Tensor, Tensor]:
        # The heads' own last step would keep one score for a box, and not the distribution.
        (pyramid, frames), heads = self._pyramid(features), self.model.roi_heads
        proposals, _ = self.model.rpn(frames, pyramid)
        pooled = heads.box_roi_pool(pyramid, proposals, frames.image_sizes)
        logits, shifts = heads.box_predictor(heads.box_head(pooled))
        scores = logits.softmax(dim=1)[:, 1:]
        each = heads.box_coder.decode_single(shifts, proposals[0])
        boxes = each.gather(
            1, 4 + 4 * scores.argmax(dim=1)[:, None] + torch.arange(4).to(each.device)
        )
        return boxes / boxes.new_tensor(self.size * 2), scores

    def _pyramid(self, features: list[Tensor]) -> tuple[dict[str, Tensor], ImageList]:
        count, shape = int(features[0].shape[0]), self.size[::-1]
        blank = features[0].new_zeros(()).expand(count, 3, *shape)  # Only its shape is read.
        pyramid = self.model.backbone.fpn({str(i): stage for i, stage in enumerate(features)})
        return pyramid, ImageList(blank, [shape] * count)


NETWORK = FasterRcnn
