"""Each prompt back end's own architecture, tiny and with random weights, saved as published."""

import json
import string

import torch
import transformers
from safetensors.torch import load_file, save_file
from transformers.models.sam3.configuration_sam3 import Sam3Config
from transformers.models.sam3.modeling_sam3 import Sam3Model

LAYERS = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
TOWER = LAYERS | {"num_hidden_layers": 1}


def clip_tokenizer(folder):
    letters = [letter + end for letter in string.ascii_lowercase for end in ("", "</w>")]
    tokens = ["!", *letters, "<|startoftext|>", "<|endoftext|>"]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    transformers.CLIPTokenizer(vocab=vocabulary, merges=[], pad_token="!").save_pretrained(folder)
    return {"vocab_size": len(tokens), "bos_token_id": 53, "eos_token_id": 54, "pad_token_id": 0}


def owlv2(folder):
    config = transformers.Owlv2Config(
        text_config=TOWER | clip_tokenizer(folder),
        vision_config=TOWER | {"image_size": 64, "patch_size": 16},
        projection_dim=32,
        initializer_factor=0.02,
    )
    transformers.Owlv2ForObjectDetection(config).save_pretrained(folder)
    transformers.Owlv2ImageProcessorPil(size={"height": 64, "width": 64}).save_pretrained(folder)


def grounding_dino(folder):
    # The model knows the marks that end a phrase by their numbers in BERT's vocabulary.
    tokens = {0: "[PAD]", 100: "[UNK]", 101: "[CLS]", 102: "[SEP]", 103: "[MASK]", 1012: "."}
    pieces = [start + letter for letter in string.ascii_lowercase for start in ("", "##")]
    tokens |= dict(enumerate(pieces, 1))
    vocabulary = {tokens.get(number, f"[unused{number}]"): number for number in range(1030)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    config = transformers.GroundingDinoConfig(
        backbone_config=transformers.SwinConfig(
            embed_dim=8, depths=[1, 1, 1], num_heads=[1, 1, 1], window_size=2, out_indices=[2, 3]
        ),
        text_config=TOWER | {"model_type": "bert", "vocab_size": 1030},
        d_model=32,
        num_queries=12,
        num_feature_levels=2,
        **{f"{part}_layers": 2 for part in ("encoder", "decoder")},
        **{f"{part}_ffn_dim": 32 for part in ("encoder", "decoder")},
    )
    transformers.GroundingDinoForObjectDetection(config).save_pretrained(folder)
    size = {"shortest_edge": 64, "longest_edge": 128}
    transformers.GroundingDinoImageProcessorPil(size=size).save_pretrained(folder)


def sam3(folder):
    sides = {"image_size": 56, "pretrain_image_size": 56, "window_size": 2}
    backbone = TOWER | sides | {"model_type": "sam3_vit_model", "global_attn_indexes": [0]}
    text = {"model_type": "clip_text_model", "max_position_embeddings": 32}
    config = Sam3Config(
        vision_config={"backbone_config": backbone, "fpn_hidden_size": 32},
        text_config=TOWER | text | clip_tokenizer(folder),
        geometry_encoder_config=LAYERS | {"num_layers": 1},
        detr_encoder_config=LAYERS | {"num_layers": 1},
        detr_decoder_config=LAYERS | {"num_layers": 1, "num_queries": 6},
        mask_decoder_config={"hidden_size": 32, "num_attention_heads": 2},
    )
    Sam3Model(config).save_pretrained(folder)
    weights = {f"detector_model.{k}": v for k, v in load_file(folder / "model.safetensors").items()}
    save_file(weights | {"tracker_model.memory": torch.zeros(1)}, folder / "model.safetensors")
    whole = {"model_type": "sam3_video", "detector_config": config.to_dict()}
    (folder / "config.json").write_text(json.dumps(whole))


BUILDERS = {"OWLv2": owlv2, "Grounding DINO": grounding_dino, "SAM 3": sam3}
