"""One gradient step, for any of the networks."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from vilod.core.arrays import Arrays, Floats
from vilod.learn.full.feed import Feed
from vilod.learn.full.network import Network, Target
from vilod.learn.full.precision import mixed, reduced_type
from vilod.learn.full.views import View

WEIGHT_DECAY = 1e-4
MAX_GRADIENT = 1.0
WARM_UP = 0.1
"""Of the training. Meanwhile the new class layers settle, before they can upset the others."""
LAST_RATE = 0.02
FIRST_SCALE, STEPS_A_DOUBLING = 256.0, 100
"""Of the loss in float16. PyTorch starts so high that the first steps overflow and are lost."""


class Stepper:
    def __init__(self, network: Network, frozen: bool, pseudo_weight: float) -> None:
        self._network, self._frozen, self._pseudo_weight = network, frozen, pseudo_weight
        trunk = {p for part in network.trunk() for p in part.parameters()}
        classes = {p for layer in network.class_layers() for p in layer.parameters()}
        groups: list[list[Tensor]] = [[], [], []]
        for weight in network.parameters():
            weight.requires_grad &= not (frozen and weight in trunk)
            if weight.requires_grad:
                groups[0 if weight in trunk else 2 if weight in classes else 1].append(weight)
        self._learning = [weight for group in groups for weight in group]
        self._optimiser = torch.optim.AdamW(
            [{"params": group} for group in groups], weight_decay=WEIGHT_DECAY, fused=True
        )
        scaled = reduced_type(network.device) == torch.float16
        self._scaler = torch.GradScaler(
            network.device.type, FIRST_SCALE, growth_interval=STEPS_A_DOUBLING, enabled=scaled
        )

    def step(self, feed: Feed, views: Sequence[View], share_done: float) -> Floats:
        """Returns the class loss and the box loss. Where one is not finite, nothing is learned."""
        network, losses = self._network.train(), np.zeros(2)
        for part in network.trunk() if self._frozen else []:
            part.eval()
        self._optimiser.zero_grad()
        for (weight, unchecked), alike in self._by_loss(views).items():
            objects = [view.objects() for view in alike]
            targets = [
                Target(*(torch.tensor(a, device=network.device) for a in o)) for o in objects
            ]
            with mixed(network.device), network.blind_to(np.array(unchecked)):
                total, *parts = network.losses(feed.batch(alike), targets)
            share = len(alike) / len(views)
            self._scaler.scale(total * (weight * share)).backward()
            losses += [part.item() * share for part in parts]
        if np.isfinite(losses).all():
            self._schedule(share_done)
            self._scaler.unscale_(self._optimiser)
            torch.nn.utils.clip_grad_norm_(self._learning, MAX_GRADIENT)
            self._scaler.step(self._optimiser)
            self._scaler.update()
        return losses

    def arrays(self) -> Arrays:
        moments = self._optimiser.state_dict()["state"].items()
        return {f"{i}.{k}": v.cpu().numpy() for i, each in moments for k, v in each.items()}

    def restore(self, arrays: Arrays) -> None:
        moments: dict[int, dict[str, Tensor]] = defaultdict(dict)
        for key, array in arrays.items():
            index, name = key.split(".")
            moments[int(index)][name] = torch.tensor(array)
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})

    def _by_loss(self, views: Sequence[View]) -> dict[tuple[float, tuple[bool, ...]], list[View]]:
        """A library's loss is a mean over its batch, so images that count otherwise go apart."""
        parts = defaultdict(list)
        for view in views:
            labels, weight = (
                view.example.labels,
                self._pseudo_weight if view.example.pseudo else 1.0,
            )
            unchecked = ~labels.checked
            unchecked[labels.classes] = False
            parts[weight, tuple(unchecked.tolist())].append(view)
        return parts

    def _schedule(self, share_done: float) -> None:
        decay = LAST_RATE + (1 - LAST_RATE) * (1 + np.cos(np.pi * share_done)) / 2
        ramps = share_done / WARM_UP, share_done / WARM_UP, 10 * share_done / WARM_UP
        groups = zip(self._optimiser.param_groups, self._network.rates, ramps, strict=True)
        for group, rate, ramp in groups:
            group["lr"] = float(rate * decay * min(1, ramp))
