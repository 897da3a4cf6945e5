"""Ultralytics' network and loss. Its trainer, which pickles and reports usage, is not used."""

from collections.abc import Sequence
from copy import deepcopy

import torch
from torch import Tensor, nn

from vilod.core.errors import VilodError
from vilod.core.progress import Progress
from vilod.learn.full.network import (
    Blueprint,
    Losses,
    Network,
    Rates,
    Source,
    Target,
    centred,
    cornered,
)
from vilod.models.yolo import load_yolo, ultralytics

tasks = ultralytics().nn.tasks


def pretrained(weights: str, progress: Progress) -> Source:
    model = load_yolo(weights, progress)
    if type(model.model[-1]) is not tasks.Detect:
        raise VilodError(f"{weights} is not a YOLO model for boxes.")
    config = {key: value for key, value in model.yaml.items() if key != "yaml_file"}
    # Without weights, the class layers keep the biases that suit the project's classes.
    state = {} if weights.endswith(".yaml") else model.state_dict(prefix="model.")
    names = [str(model.names[index]) for index in range(len(model.names))]
    return Source(config, state, multiple=int(model.stride.max()), names=names)


class Yolo(Network):
    same_object = 0.7

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        config = deepcopy(blueprint.config)
        self.model = tasks.DetectionModel(config, nc=blueprint.classes, verbose=False)
        self.model.args = ultralytics().cfg.get_cfg()  # The loss reads its gains there.
        self.rates = Rates(*[0.01 / (4 + blueprint.classes)] * 3)  # As Ultralytics picks for AdamW.
        self._cut = len(config["backbone"])
        self._passed = sorted({i for i in self.model.save if i < self._cut} | {self._cut - 1})

    def trunk(self) -> list[nn.Module]:
        return list(self.model.model[: self._cut])

    def class_layers(self) -> list[nn.Module]:
        head = self.model.model[-1]
        return [branch[-1] for branch in (*head.cv3, *getattr(head, "one2one_cv3", []))]

    def encode(self, pixels: Tensor) -> list[Tensor]:
        outputs = _through(self.trunk(), {-1: pixels})
        return [outputs[index] for index in self._passed]

    def losses(self, features: list[Tensor], targets: Sequence[Target]) -> Losses:
        truth = {
            "batch_idx": torch.cat([torch.full_like(t.classes, i) for i, t in enumerate(targets)]),
            "cls": torch.cat([target.classes for target in targets]),
            "bboxes": torch.cat([centred(target.boxes) for target in targets]),
        }
        sums, _ = self.model.init_criterion()(self._finish(features), truth)
        overlap, classes, edges = sums / len(targets)
        return Losses(overlap + classes + edges, classes, overlap + edges)

    def detect(self, features: list[Tensor]) -> tuple[Tensor, Tensor]:
        rows = self._finish(features)[0][0].T
        return cornered(rows[:, :4]) / rows.new_tensor(self.size * 2), rows[:, 4:]

    def _finish(self, features: list[Tensor]) -> Tensor:
        known = dict(zip(self._passed, features, strict=True)) | {-1: features[-1]}
        return _through(self.model.model[self._cut :], known)[-1]


def _through(layers: Sequence[nn.Module], outputs: dict[int, Tensor]) -> dict[int, Tensor]:
    """Each layer names its own number, and those of the layers that it reads."""
    for layer in layers:
        number, reads = vars(layer)["i"], vars(layer)["f"]
        given = outputs[reads] if isinstance(reads, int) else [outputs[i] for i in reads]
        outputs[number] = outputs[-1] = layer(given)
    return outputs


NETWORK = Yolo
