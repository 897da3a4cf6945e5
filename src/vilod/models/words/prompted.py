"""What the back ends from `transformers` share."""

import hashlib
import json
import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import torch
import transformers
from torch import Tensor

from vilod.core.arrays import Arrays
from vilod.core.errors import VilodError
from vilod.models.frozen import VERSION
from vilod.models.hub import Weights
from vilod.models.runtime import device, within_memory
from vilod.models.words.base import Hits, Scene

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class Prompted(ABC):
    title: ClassVar[str]
    confidence: float
    max_tokens: int
    """In one word or phrase, with the tokenizer's marks around it."""

    @within_memory()
    def __init__(self, model: str, weights: Weights, network: Any, **options: Any) -> None:
        self.name = f"{self.title} ({model})"
        self.source = weights.folder if Path(model).expanduser().is_dir() else model
        """Where the small files come from."""
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(self.source)
        loaded, report = network.from_pretrained(
            weights.folder, dtype=torch.float32, output_loading_info=True, **options
        )
        if report["missing_keys"]:
            raise VilodError(f"{model} lacks weights, such as {min(report['missing_keys'])}.")
        self.network = loaded.eval().to(device())
        self._key = weights.key
        self._lock = threading.Lock()  # One image takes every core, and much memory.

    def meaning(self, word: str) -> list[str]:
        with self._lock:
            tokens = self.tokenizer(word.lower())["input_ids"]
        if len(tokens) > self.max_tokens:
            raise VilodError(f"“{word}” is too long for {self.title}. Use a few plain words.")
        if len(tokens) < 3 or self.tokenizer.unk_token_id in tokens[1:-1]:
            raise VilodError(f"{self.title} can't read “{word}”. Use plain English words.")
        return [word.lower()]

    def find(self, scene: Scene, words: Sequence[str]) -> Hits:
        phrases = [self.meaning(word)[0] for word in words]

        def compute() -> Arrays:
            with self._lock, within_memory(), torch.inference_mode():
                boxes, scores = (part.cpu().numpy() for part in self.run(scene, phrases))
            return vars(Hits.best(boxes, scores, scene.size))

        asked = hashlib.sha256(json.dumps(phrases).encode()).hexdigest()[:16]
        return Hits(**scene.cached(f"words-v{VERSION}-{self._key}-{asked}", compute))

    @abstractmethod
    def run(self, scene: Scene, phrases: Sequence[str]) -> tuple[Tensor, Tensor]:
        """Boxes in pixels, and each one's score for each phrase."""

    def encode(self, text: str | list[str], **options: Any) -> Any:
        return self.tokenizer(text, return_tensors="pt", **options).to(self.network.device)


def at_most(scene: Scene, side: int) -> tuple[int, int]:
    """The image's size, less what a model would scale away."""
    scale = min(1, side / max(scene.size))
    return max(4, round(scene.size[0] * scale)), max(4, round(scene.size[1] * scale))


def corners(centred: Tensor) -> Tensor:
    centres, sizes = centred.chunk(2, dim=1)
    return torch.hstack([centres - sizes / 2, centres + sizes / 2])


def in_pixels(shares: Tensor, size: tuple[int, int]) -> Tensor:
    return shares * shares.new_tensor(size * 2)
