"""A training's use of the GPU's memory."""

import gc
import traceback
from collections.abc import Generator
from contextlib import contextmanager

import torch

from vilod.models.runtime import within_memory


@contextmanager
def borrowing_memory() -> Generator[None]:
    """Decorates a training. PyTorch would keep its gigabytes from other programs for good."""
    with within_memory("Choose a smaller side, freeze the trunk"):
        try:
            yield
        except BaseException as error:
            if torch.cuda.is_initialized():  # Whoever keeps the error would keep the network.
                traceback.clear_frames(error.__traceback__)
            raise
        finally:
            if torch.cuda.is_initialized():
                gc.collect()
                torch.cuda.empty_cache()
