"""The detection models of `transformers`, which all answer with a set of boxes."""

import json
from collections.abc import Sequence
from typing import Any

import torch
import transformers
from torch import Tensor, nn

from vilod.core.progress import Progress
from vilod.learn.full.halves import Halves
from vilod.learn.full.network import (
    DEFAULT_SIDE,
    Blueprint,
    Losses,
    Network,
    Rates,
    Source,
    Target,
    centred,
    cornered,
    standardised,
)
from vilod.models.detectors import load_transformers

TRUNK = ("backbone", "input_projection", "input_proj", "encoder_input_proj", "encoder")
"""What the library's models call their parts before the decoder, in order."""
CLASS_LAYERS = ("class_labels_classifier", "class_embed", "score_head")
FIXED_SIZES = ("anchor_image_size", "eval_size")


def pretrained(weights: str, progress: Progress) -> Source:
    model, preprocessing, _ = load_transformers(weights, progress)
    config = json.loads(model.config.to_json_string(use_diff=False))
    for key in ("id2label", "label2id", "_name_or_path", *FIXED_SIZES):
        config.pop(key, None)
    backbone = config.get("backbone_config") or config
    patch = backbone.get("patch_size")
    windows = backbone.get("num_windows_side") or backbone.get("num_windows") or 1
    return Source(
        {"model": config, "mean": preprocessing.mean, "deviation": preprocessing.deviation},
        model.state_dict(prefix="model."),
        model.config.num_labels,
        side=max(preprocessing.fixed_size or [DEFAULT_SIDE]),
        square=preprocessing.fixed_size is not None,
        multiple=patch * windows if isinstance(patch, int) and patch > 8 else 32,
        names=[str(name) for _, name in sorted(model.config.id2label.items())],
    )


class DetrFamily(Network):
    rates = Rates(trunk=1e-5, body=5e-5, classes=6e-3)
    same_object = 0.7

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        stored = blueprint.config["model"] | {"num_labels": blueprint.classes}
        config = transformers.AutoConfig.for_model(**json.loads(json.dumps(stored)))
        self.model = transformers.AutoModelForObjectDetection.from_config(config).float()
        widths = {layer.out_features for layer in self._class_linears()}
        self.background = -1 if blueprint.classes + 1 in widths else None
        self._halves: Halves | None = None

    def trunk(self) -> list[nn.Module]:
        inner = self.model.base_model
        if not hasattr(inner, "backbone"):
            return []
        parts = [getattr(inner, name) for name in TRUNK if hasattr(inner, name)]
        return [m for part in parts for m in (part if isinstance(part, nn.ModuleList) else [part])]

    def class_layers(self) -> list[nn.Module]:
        width = self.blueprint.classes + (self.background is not None)
        return [layer for layer in self._class_linears() if layer.out_features == width]

    def encode(self, pixels: Tensor) -> list[Tensor]:
        return self._split().first(pixels) if self.trunk() else [pixels]

    def losses(self, features: list[Tensor], targets: Sequence[Target]) -> Losses:
        labels = [{"class_labels": t.classes, "boxes": centred(t.boxes)} for t in targets]
        output = self._finish(features, labels=labels)
        parts = output.loss_dict
        classes = parts["loss_vfl" if "loss_vfl" in parts else "loss_ce"]
        return Losses(output.loss, classes, parts["loss_bbox"] + parts["loss_giou"])

    def detect(self, features: list[Tensor]) -> tuple[Tensor, Tensor]:
        output = self._finish(features)
        logits = output.logits[0]
        scores = logits.sigmoid() if self.background is None else logits.softmax(dim=1)[:, :-1]
        return cornered(output.pred_boxes[0]), scores

    def _class_linears(self) -> list[nn.Linear]:
        """Of a head with several layers, the last."""
        linears = {n: m for n, m in self.model.named_modules() if isinstance(m, nn.Linear)}
        heads = {n.partition(".layers.")[0]: m for n, m in linears.items()}
        return [m for name, m in heads.items() if any(part in name for part in CLASS_LAYERS)]

    def _run(self, pixels: Tensor, **options: object) -> Any:
        given = self.blueprint.config
        return self.model(standardised(pixels, given["mean"], given["deviation"]), **options)

    def _finish(self, features: list[Tensor], **options: object) -> Any:
        if not self.trunk():
            return self._run(features[0], **options)
        blank = torch.zeros((), device=self.device).expand(len(features[0]), 3, *self.size[::-1])
        with self._split().second(features):
            return self.model(blank, **options)

    def _split(self) -> Halves:
        if self._halves is None:
            modes = {module: module.training for module in self.modules()}
            noise = torch.Generator().manual_seed(0)
            probe = torch.rand(2, 3, *self.size[::-1], generator=noise).to(self.device)
            self.eval()
            with torch.no_grad(), torch.autocast(self.device.type, enabled=False):
                self._halves = Halves(self._run, self.trunk(), probe)
            for module, training in modes.items():
                module.training = training
        return self._halves


NETWORK = DetrFamily
