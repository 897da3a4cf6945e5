"""Times the map's layout against openTSNE and umap-learn. Needs the extra `umap`."""

import argparse
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import numpy as np
from openTSNE import TSNE
from sklearn.manifold import trustworthiness
from sqlalchemy import select
from umap import UMAP

from benchmarks.report import Figure, heading
from vilod import Project
from vilod.atlas import layout
from vilod.core.arrays import Floats, unit_rows
from vilod.models.features import looks_of
from vilod.store.schema import ImageRow

SETS = ("bccd", "hardhat", "wildlife")
IMAGES = 300
"""From each set."""
SIDE = 392
JUDGED = 5_000


def region_embeddings(data: Path, count: int) -> Floats:
    """The embedder's mean features over random regions of real images."""
    rng, patches = np.random.default_rng(0), []
    for name in SETS:
        with tempfile.TemporaryDirectory() as scratch, Project(scratch) as project:
            project.add(data / name)
            with project.workspace.db.read() as session:
                rows = session.scalars(select(ImageRow).order_by(ImageRow.digest).limit(IMAGES))
                found = project.library.visit(lambda image: image.maps(SIDE).patches, rows.all())
        patches += [packed for _, packed in found]
    looks = []
    for packed in patches:
        sizes = rng.uniform(0.15, 0.7, (count // len(patches) + 1, 2))
        corners = rng.uniform(0, 1 - sizes)
        looks.append(looks_of(packed.unpack(), np.hstack([corners, corners + sizes])))
    return unit_rows(rng.permutation(np.vstack(looks))[:count])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.layout", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--count", type=int, default=50_000)
    options = parser.parse_args()
    embeddings = region_embeddings(options.data, options.count)
    judged = np.random.default_rng(1).permutation(len(embeddings))[:JUDGED]
    print(heading())

    def measure(what: str, project: Callable[[Floats], Floats]) -> tuple[float, float]:
        began = time.perf_counter()
        points = np.array(project(embeddings))
        seconds = time.perf_counter() - began
        trust = trustworthiness(embeddings[judged], points[judged])
        print(Figure(what, [seconds], "{:.1f} s", note=f"trustworthiness {trust:.3f}").row())
        return seconds, trust

    seconds, trust = measure("vilod", lambda rows: layout.fit(rows, seed=0))
    peers = [
        measure(f"openTSNE {version('openTSNE')}", TSNE().fit),
        measure(f"umap-learn {version('umap-learn')}", UMAP().fit_transform),
    ]
    quickest, best = min(taken for taken, _ in peers), max(kept for _, kept in peers)
    print(Figure("Against the quicker peer", [quickest / seconds], "{:.1f}×", least=2).row())
    print(Figure("Trustworthiness behind the better", [best - trust], most=0.02).row())


if __name__ == "__main__":
    main()
