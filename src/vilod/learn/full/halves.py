"""Running a model in two halves, though its `forward` is all of a piece."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils import _pytree as trees


class _ReachedError(Exception):
    """Ends a forward pass at the last part of the first half."""


class Halves:
    """`parts` are the first half's modules. Only the last one's values may reach the second.

    The model still reads the others' shapes and masks, so a probe with two different images
    records them. What the two have in common is a constant, and the rest may as well be zero.
    """

    def __init__(
        self, run: Callable[[Tensor], object], parts: Sequence[nn.Module], probe: Tensor
    ) -> None:
        self._run, self._parts = run, parts
        self._outputs = {part: trees.tree_flatten(o) for part, o in self._record(probe).items()}
        self._varying = [i for i, x in enumerate(self._outputs[parts[-1]][0]) if _varies(x)]
        for leaves, _ in self._outputs.values():
            leaves[:] = [torch.zeros_like(x) if _varies(x) else x for x in leaves]

    def first(self, pixels: Tensor) -> list[Tensor]:
        leaves = trees.tree_leaves(self._record(pixels)[self._parts[-1]])
        return [leaves[index] for index in self._varying]

    @contextmanager
    def second(self, features: Sequence[Tensor]) -> Generator[None]:
        """Meanwhile the first half's modules do no work, and the last one gives these features."""
        count = int(features[0].shape[0])
        with ExitStack() as undo:
            for part, (recorded, structure) in self._outputs.items():
                leaves = [_for_batch(leaf, count) for leaf in recorded]
                if part is self._parts[-1]:
                    for index, feature in zip(self._varying, features, strict=True):
                        leaves[index] = feature
                part.forward = partial(_given, trees.tree_unflatten(leaves, structure))
                undo.callback(delattr, part, "forward")
            yield

    def _record(self, pixels: Tensor) -> dict[nn.Module, Any]:
        outputs: dict[nn.Module, Any] = {}

        def keep(part: nn.Module, _: object, output: object) -> None:
            outputs[part] = output
            if part is self._parts[-1]:
                raise _ReachedError

        with ExitStack() as hooks, suppress(_ReachedError):
            for part in self._parts:
                hooks.enter_context(part.register_forward_hook(keep))
            self._run(pixels)
        return outputs


def _is_batch(leaf: object) -> bool:
    return isinstance(leaf, Tensor) and leaf.ndim > 1 and int(leaf.shape[0]) == 2


def _varies(leaf: Any) -> bool:
    return _is_batch(leaf) and not torch.equal(leaf[0], leaf[1])


def _for_batch(leaf: Any, count: int) -> Any:
    return leaf[:1].expand(count, *[-1] * (leaf.ndim - 1)) if _is_batch(leaf) else leaf


def _given(output: object, *_: object, **__: object) -> object:
    return output
