"""The number type that the networks compute in."""

from functools import cache

import torch


@cache
def compute_type() -> torch.dtype:
    """bfloat16 doubles the speed where the processor has it, and is far slower elsewhere."""
    has = torch.cpu.get_capabilities()
    return torch.bfloat16 if has.get("avx512_bf16") or has.get("amx_bf16") else torch.float32
