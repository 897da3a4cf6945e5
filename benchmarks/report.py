"""The table of results."""

import os
import platform
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from statistics import mean

import psutil
import torch


@dataclass(frozen=True)
class Figure:
    what: str
    values: Sequence[float]
    """One for each seed or repeat."""
    form: str = "{:.3f}"
    least: float | None = None
    most: float | None = None
    note: str = ""

    def row(self) -> str:
        value, target = mean(self.values), ""
        text = self.form.format(value)
        if len(self.values) > 1:
            text += f" ({', '.join(self.form.format(one) for one in self.values)})"
        if self.least is not None:
            target = f"≥ {self.least:g}{'' if value >= self.least else ', **missed**'}"
        if self.most is not None:
            target = f"≤ {self.most:g}{'' if value <= self.most else ', **missed**'}"
        return f"| {self.what} | {text} | {target} | {self.note} |"


def heading() -> str:
    processor = torch.cpu.get_capabilities()
    extras = [name for name in ("avx2", "avx512_vnni", "avx512_bf16") if processor.get(name)]
    libraries = ", ".join(f"{name} {version(name)}" for name in ("torch", "onnxruntime"))
    return (
        f"{processor['cpu_name']} ({', '.join(extras)}), {len(os.sched_getaffinity(0))} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}; "
        f"Python {platform.python_version()}, {libraries}.\n\n"
        "| figure | mean (each run) | target | note |\n|---|---|---|---|"
    )
