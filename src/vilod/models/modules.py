"""The pretrained networks as PyTorch modules that take one 8-bit RGB image."""

import json
import math
import re
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from vilod.core.errors import VilodError
from vilod.models.features import PATCH

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

# DETR's checkpoint names its ResNet in timm's terms. Loading it into the ResNet of
# `transformers` spares users timm and torchvision.
_RENAMES = [
    (r"backbone\.conv_encoder", "backbone"),
    (r"backbone\.model\.conv1", "backbone.model.embedder.embedder.convolution"),
    (r"backbone\.model\.bn1", "backbone.model.embedder.embedder.normalization"),
    (r"\.layer(\d)\.", lambda m: f".encoder.stages.{int(m[1]) - 1}.layers."),
    (r"\.conv(\d)\.", lambda m: f".layer.{int(m[1]) - 1}.convolution."),
    (r"\.bn(\d)\.", lambda m: f".layer.{int(m[1]) - 1}.normalization."),
    (r"downsample\.0", "shortcut.convolution"),
    (r"downsample\.1", "shortcut.normalization"),
    (r"out_proj", "o_proj"),
    (r"(\d)\.fc(\d)", r"\1.mlp.fc\2"),
]
_DEPTHS = {"resnet50": [3, 4, 6, 3], "resnet101": [3, 4, 23, 3]}


def normalised(pixels: Tensor) -> Tensor:
    mean = torch.tensor([123.675, 116.28, 103.53], device=pixels.device)
    deviation = torch.tensor([58.395, 57.12, 57.375], device=pixels.device)
    # Channels first, or ONNX Runtime broadcasts three values at a time.
    return ((pixels.permute(2, 0, 1).float() - mean.view(3, 1, 1)) / deviation.view(3, 1, 1))[None]


class Tokens(nn.Module):
    """DINOv2's class token, followed by one token for each patch."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        if _config(folder, "dinov2").get("patch_size") != PATCH:
            raise VilodError(f"The DINOv2 in {folder} needs patches of {PATCH} pixels.")
        self.model = transformers.Dinov2Model.from_pretrained(folder, attn_implementation="eager")
        self.model.embeddings.interpolate_pos_encoding = self._positions

    def _positions(self, embeddings: Tensor, height: int, width: int) -> Tensor:
        """The model's own bicubic resizing of its position grid, as two matrix products.

        ONNX Runtime spends as long on the plain resizing as on all the layers of a small image.
        """
        learned = self.model.embeddings.position_embeddings[0]
        side = math.isqrt(int(learned.shape[0]) - 1)
        identity = torch.eye(side, device=learned.device)[None, None]
        down, across = (
            functional.interpolate(identity, (side, length // PATCH), mode="bicubic")[0, 0]
            for length in (height, width)
        )
        grid = (learned[1:].T.reshape(-1, side) @ across).view(learned.shape[1], side, -1)
        grid = (grid.transpose(1, 2) @ down).permute(2, 1, 0)
        return torch.cat([learned[:1], grid.flatten(0, 1)])[None]

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        return (self.model(normalised(pixels)).last_hidden_state[0],)


class Queries(nn.Module):
    """DETR's queries: class logits, and boxes as centre and size from 0 to 1."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.model = load_detr(folder)
        self.model.set_attn_implementation("eager")  # It converts to a quicker ONNX graph.

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        output = self.model(normalised(pixels))
        return output.logits[0], output.pred_boxes[0]


class Edges(nn.Module):
    """DETR's ResNet up to stride 8, narrowed by the first convolution of its next stage."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        resnet = load_detr(folder).model.backbone.model
        self.embedder, self.stages = resnet.embedder, resnet.encoder.stages[:2]
        following = resnet.encoder.stages[2].layers[0].layer[0]
        self.narrow = nn.Sequential(following.convolution, following.normalization)

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        features = self.stages[1](self.stages[0](self.embedder(normalised(pixels))))
        return (self.narrow(features)[0].permute(1, 2, 0),)


def load_detr(folder: Path) -> Any:
    config = _config(folder, "detr")
    if not config.get("backbone_config"):
        if config.get("backbone") not in _DEPTHS or config.get("dilation"):
            raise VilodError(f"The DETR in {folder} needs a plain ResNet-50 or ResNet-101.")
        config["backbone_config"] = transformers.ResNetConfig(
            depths=_DEPTHS[config.pop("backbone")]
        )
    weights = {}
    for name, tensor in load_file(folder / "model.safetensors").items():
        for pattern, replacement in _RENAMES:
            name = re.sub(pattern, replacement, name)
        weights[name] = tensor
    with torch.device("meta"):
        model = transformers.DetrForObjectDetection(transformers.DetrConfig(**config))
    model.load_state_dict(weights, assign=True)
    return model.eval()


def _config(folder: Path, model_type: str) -> dict[str, Any]:
    config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
    if config.get("model_type") != model_type:
        raise VilodError(f"{folder} holds a {config.get('model_type')} model, not {model_type}.")
    return config
