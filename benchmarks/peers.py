"""What vilod's speed is compared with."""

import json
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import yaml
from PIL import Image
from transformers import Dinov2Model

from benchmarks.sets import DataSet, yolo_rows
from vilod.core.progress import silent
from vilod.models import hub, modules
from vilod.project.records import Settings

EPOCHS = 50


@dataclass(frozen=True)
class Yolo:
    round: float
    prediction_pass: float


def time_yolo(python: Path, wildlife: DataSet, work: Path) -> Yolo:
    chosen = {"pool": wildlife.drawn(190, 0), "val": list(wildlife.splits["val"])}
    for split, names in chosen.items():
        (work / "set" / split).mkdir(parents=True)
        for name in names:
            card, file = wildlife.splits[split][name], work / "set" / split / name
            file.write_bytes(Path(card.path).read_bytes())
            file.with_suffix(".txt").write_text(yolo_rows(card))
    (work / "pool").symlink_to(wildlife.folder / "pool")
    described = {
        "path": str(work / "set"),
        "train": "pool",
        "val": "val",
        "names": wildlife.classes,
    }
    (work / "data.yaml").write_text(yaml.safe_dump(described))
    script = Path(__file__).with_name("yolo.py")
    subprocess.run([python, "-P", script, work], check=True, cwd=work, stdout=2)
    seconds = json.loads((work / "seconds.json").read_text())
    assert seconds["images"] == len(wildlife.splits["pool"])
    return Yolo(EPOCHS * seconds["epoch"], seconds["pass"])


@torch.inference_mode()
def time_eager_calls(wildlife: DataSet, count: int = 20) -> float:
    """Seconds an image for plain PyTorch: DINOv2 at 224² and 336×448, and DETR at 384×576."""
    dino = Dinov2Model.from_pretrained(hub.fetch(Settings().embedder, silent).folder)
    detr = modules.load_detr(hub.fetch(Settings().proposer, silent).folder)
    ends = []
    for name in wildlife.drawn(count + 1, 0):
        image = Image.open(wildlife.folder / "pool" / name).convert("RGB")
        for network, size in ((dino, (224, 224)), (dino, (448, 336)), (detr, (576, 384))):
            network(modules.normalised(torch.tensor(np.asarray(image.resize(size)))))
        ends.append(time.perf_counter())
    return (ends[-1] - ends[0]) / count  # The first image only warms up.
