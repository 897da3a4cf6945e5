"""Mixed precision."""

import torch

from vilod.learn.dense.precision import compute_type


def reduced_type(device: torch.device) -> torch.dtype | None:
    """bfloat16 where the hardware has it, float16 on older NVIDIA cards, and else none."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    return torch.bfloat16 if device.type == "cpu" and compute_type() == torch.bfloat16 else None


def mixed(device: torch.device) -> torch.autocast:
    reduced = reduced_type(device)
    return torch.autocast(device.type, reduced, enabled=reduced is not None)
