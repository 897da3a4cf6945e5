"""OWLv2: a box for each patch of the image, scored against each phrase."""

from collections.abc import Sequence

import transformers
from PIL import Image
from torch import Tensor

from vilod.models.hub import Weights
from vilod.models.words.base import Scene
from vilod.models.words.prompted import Prompted, at_most, corners, in_pixels


class Owlv2(Prompted):
    title, confidence = "OWLv2", 0.2

    def __init__(self, model: str, weights: Weights) -> None:
        super().__init__(model, weights, transformers.Owlv2ForObjectDetection)
        self.max_tokens = self.network.config.text_config.max_position_embeddings
        self._prepare = transformers.Owlv2ImageProcessorPil.from_pretrained(self.source)

    def run(self, scene: Scene, phrases: Sequence[str]) -> tuple[Tensor, Tensor]:
        side = self.network.config.vision_config.image_size
        image = Image.fromarray(scene.pixels(at_most(scene, side)))
        pixels = self._prepare(image, return_tensors="pt").to(self.network.device)
        text = self.encode(list(phrases), padding="max_length", max_length=self.max_tokens)
        output = self.network(text["input_ids"], pixels["pixel_values"], text["attention_mask"])
        padded = max(scene.size)  # To a square, at the right or the bottom.
        boxes = in_pixels(corners(output.pred_boxes[0]), (padded, padded))
        return boxes, output.logits[0].sigmoid()


FINDER = Owlv2
