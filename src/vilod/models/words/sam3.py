"""SAM 3: one pass over the image, then one for each phrase. Its masks are not used."""

import json
from collections.abc import Sequence

import torch
from torch import Tensor

# The package's top level offers this only with torchvision, which words don't need.
from transformers.models.sam3.configuration_sam3 import Sam3Config
from transformers.models.sam3.modeling_sam3 import Sam3Model

from vilod.models.hub import Weights
from vilod.models.words.base import Scene
from vilod.models.words.prompted import Prompted, in_pixels


class Sam3(Prompted):
    title, confidence, max_tokens = "SAM 3", 0.5, 32

    def __init__(self, model: str, weights: Weights) -> None:
        # The published checkpoint holds a video tracker, with the detector as one part.
        whole = json.loads((weights.folder / "config.json").read_bytes())
        config = Sam3Config.from_dict(whole.get("detector_config", whole))
        super().__init__(model, weights, Sam3Model, config=config)

    def run(self, scene: Scene, phrases: Sequence[str]) -> tuple[Tensor, Tensor]:
        side = self.network.config.image_size
        pixels = torch.tensor(scene.pixels((side, side)), device=self.network.device)
        seen = self.network.get_vision_features(pixels.permute(2, 0, 1)[None] / 127.5 - 1)
        boxes, scores = [], []
        for phrase in phrases:
            text = self.encode(phrase, padding="max_length", max_length=self.max_tokens)
            output = self.network(
                vision_embeds=seen,
                input_ids=text["input_ids"],
                attention_mask=text["attention_mask"],
            )
            boxes.append(in_pixels(output.pred_boxes[0], scene.size))
            # A box's own score holds only if the phrase is in the image at all.
            scores.append(output.pred_logits.sigmoid().T * output.presence_logits.sigmoid())
        return torch.cat(boxes), torch.block_diag(*scores)


FINDER = Sam3
