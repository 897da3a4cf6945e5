"""Grounding DINO: boxes scored against each token of one sentence."""

from collections.abc import Sequence

import torch
import transformers
from PIL import Image
from torch import Tensor

from vilod.core.errors import VilodError
from vilod.models.hub import Weights
from vilod.models.words.base import Scene
from vilod.models.words.prompted import Prompted, at_most, corners, in_pixels

LONGEST_SIDE = 1333


class GroundingDino(Prompted):
    title, confidence, max_tokens = "Grounding DINO", 0.35, 32

    def __init__(self, model: str, weights: Weights) -> None:
        super().__init__(model, weights, transformers.GroundingDinoForObjectDetection)
        self._prepare = transformers.GroundingDinoImageProcessorPil.from_pretrained(self.source)

    def meaning(self, word: str) -> list[str]:
        # These two marks end a phrase.
        return super().meaning(word.replace(".", " ").replace("?", " ").strip())

    def run(self, scene: Scene, phrases: Sequence[str]) -> tuple[Tensor, Tensor]:
        text = self.encode(". ".join(phrases) + ".")
        tokens = text["input_ids"][0]
        if len(tokens) > self.network.config.max_text_len:
            raise VilodError("These words are too many for Grounding DINO. Search for fewer.")
        image = Image.fromarray(scene.pixels(at_most(scene, LONGEST_SIDE)))
        pixels = self._prepare(image, return_tensors="pt").to(self.network.device)
        output = self.network(**pixels, **text)
        stops = tokens == self.tokenizer.convert_tokens_to_ids(".")
        phrase_of = stops.cumsum(0).masked_fill(stops, -1)[1:]
        chances = output.logits[0, :, 1 : len(tokens)].sigmoid()
        scores = [chances[:, phrase_of == index].amax(dim=1) for index in range(len(phrases))]
        boxes = in_pixels(corners(output.pred_boxes[0]), scene.size)
        return boxes, torch.stack(scores, dim=1)


FINDER = GroundingDino
