"""The two kinds of project that features are timed in."""

import shutil
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import synthetic
from vilod import Project
from vilod.project.campaigns.campaign_records import CampaignChange, CampaignSettings, NewCampaign

LABELLED_SHARE = 0.4
COPY_EVERY = 50


def write_data_set(folder: Path, count: int, seed: int) -> Path:
    """Small blurs of colour with three boxes each, as YOLO. Some are resized copies."""
    rng = np.random.default_rng(seed)
    for part in ("images", "labels"):
        (folder / part).mkdir(parents=True)
    (folder / "classes.txt").write_text("\n".join(synthetic.CLASSES))
    for number in range(count):
        is_copy = number % COPY_EVERY == 1
        if not is_copy:
            colours = Image.fromarray(rng.integers(256, size=(4, 4, 3), dtype=np.uint8))
        colours.resize((160, 120) if is_copy else (128, 96)).save(folder / f"images/{number}.jpg")
        boxes = zip(rng.integers(3, size=3), rng.uniform(0.2, 0.8, (3, 2)), strict=True)
        rows = [f"{kind} {x:.4f} {y:.4f} 0.2 0.2" for kind, (x, y) in boxes]
        (folder / f"labels/{number}.txt").write_text("\n".join(rows))
    return folder


def build_rows(work: Path, images: int) -> None:
    """Half has made-up embeddings and pre-labels. Half is imported with its labels."""
    half, folder = images // 2, work / "project"
    synthetic.build(folder, half)
    synthetic.write_files(folder, range(1, half + 1))
    write_data_set(work / "more", half, seed=1)
    write_data_set(work / "few", 10, seed=2)
    with Project(folder) as project:
        project.add(write_data_set(work / "labelled", half, seed=0))
        project.health.check_files()
        quick = CampaignSettings(checks=200, count_seconds=0, tasks_per_minute=100_000)
        campaign = project.campaigns.open(NewCampaign(title="Shapes", settings=quick))
        # The model stays as it is, because the imported boxes show nothing.
        while project.campaigns.advance_some(train=lambda: None):
            pass
        project.campaigns.change(campaign.id, CampaignChange(state="paused"))


def build_photos(work: Path, images: int, wildlife: Path) -> None:
    """Real images, some with their labels, indexed and with a served model."""
    source = work / "photos"
    for part in ("images", "labels"):
        (source / part).mkdir(parents=True)
    shutil.copy(wildlife / "data.yaml", source)
    files = sorted((wildlife / "train" / "images").iterdir())
    for place, index in enumerate(np.random.default_rng(0).permutation(len(files))[:images]):
        shutil.copy(files[index], source / "images")
        if place < LABELLED_SHARE * images:
            shutil.copy(wildlife / "train/labels" / f"{files[index].stem}.txt", source / "labels")
    names = (wildlife / "data.yaml").read_text().partition("names:")[2]
    (source / "data.yaml").write_text(f"train: images\nnames:{names}")
    with Project(work / "project") as project:
        project.configure(auto_train=False, semi_supervised=False)
        project.add(source)
        project.serving.configure(per_minute=6_000)
        project.serving.serve(project.train().version)
        project.index()
