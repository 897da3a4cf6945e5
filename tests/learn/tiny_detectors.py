"""Small detectors of the real architectures, with random weights."""

import json

import pytest
import torch
import transformers
from safetensors.torch import save_file

from vilod.learn.full.kinds import KINDS

RESNET = {
    "model_type": "resnet",
    "embedding_size": 16,
    "hidden_sizes": [16, 32, 48, 64],
    "depths": [1] * 4,
    "layer_type": "basic",
}
DECODER = {"d_model": 64, "decoder_layers": 2, "decoder_ffn_dim": 64, "num_queries": 8}
ENCODER = {"encoder_layers": 1, "encoder_ffn_dim": 64}
VIT = {"hidden_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2, "patch_size": 16}
HYBRID = {
    "backbone_config": RESNET | {"out_indices": [2, 3, 4]},
    "freeze_backbone_batch_norms": False,
    "encoder_in_channels": [32, 48, 64],
    "encoder_hidden_dim": 64,
    "decoder_in_channels": [64] * 3,
    "num_denoising": 8,
}
CONFIGS = {
    "detr": DECODER | ENCODER | {"backbone_config": RESNET | {"out_indices": [4]}},
    "deformable_detr": DECODER | ENCODER | {"backbone_config": RESNET | {"out_indices": [2, 3, 4]}},
    "d_fine": DECODER | ENCODER | HYBRID,
    "rt_detr_v2": DECODER | ENCODER | HYBRID,
    "rf_detr": DECODER
    | {
        "group_detr": 2,
        "backbone_config": VIT
        | {
            "model_type": "rf_detr_dinov2",
            "num_windows": 2,
            "out_indices": [1, 2],
            "image_size": 96,
        },
    },
    "yolos": VIT | {"intermediate_size": 64, "image_size": [96, 96], "num_detection_tokens": 8},
}


def learner_of(name):
    """Skips the test where the learner's extra is not installed."""
    learner = name if name in KINDS else "transformers"
    if obstacle := KINDS[learner].obstacle():
        pytest.skip(obstacle)
    return learner


def tiny(name, parent):
    """The weights for a learner, or for a model type of `transformers`."""
    learner, folder = learner_of(name), parent / f"tiny-{name}"
    if learner == "yolo":
        return "yolo11n.yaml"
    folder.mkdir()
    torch.manual_seed(0)
    if learner == "faster-rcnn":
        from torchvision.models import resnet18

        save_file(resnet18().state_dict(), folder / "model.safetensors")
        (folder / "config.json").write_text(json.dumps({"architecture": "resnet18"}))
        return str(folder)
    kind = "detr" if name == learner else name
    config = transformers.AutoConfig.for_model(
        kind, num_labels=7, **json.loads(json.dumps(CONFIGS[kind]))
    )
    transformers.AutoModelForObjectDetection.from_config(config).save_pretrained(folder)
    stretched = {"size": {"height": 96, "width": 96}, "do_normalize": kind == "rf_detr"}
    given = stretched if kind in ("d_fine", "rt_detr_v2", "rf_detr") else {"size": 800}
    (folder / "preprocessor_config.json").write_text(json.dumps(given))
    return str(folder)
