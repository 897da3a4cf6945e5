"""Times the search for near duplicates among generated sketches, at two sizes."""

import argparse
import time

import numpy as np
from scipy.ndimage import zoom

from vilod.media.likeness import SIDE, near_pairs


def sketches(count: int, fixed_camera: bool) -> np.ndarray:
    """Smooth pictures with noise. The last hundredth are copies of the first."""
    rng = np.random.default_rng(0)
    enlarge = zoom(np.eye(8, dtype=np.float32), (SIDE / 8, 1), order=1)
    scenes = rng.uniform(20, 235, (1 if fixed_camera else count, 8, 8)).astype(np.float32)
    pictures = np.broadcast_to(enlarge @ scenes @ enlarge.T, (count, SIDE, SIDE)).copy()
    pictures[-count // 100 :] = pictures[: count // 100]
    pictures += rng.standard_normal(pictures.shape, np.float32)
    return pictures.astype(np.uint8).reshape(count, -1)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.duplicates", description=__doc__)
    parser.add_argument("--images", type=int, default=100_000)
    most = parser.parse_args().images
    near_pairs(sketches(100, False), np.ones(100))  # Imports SciPy's tree.
    for fixed_camera in (False, True):
        for count in (most // 10, most):
            cells = sketches(count, fixed_camera)
            began = time.perf_counter()
            pairs = near_pairs(cells, np.ones(count))
            kind = "shots of one scene" if fixed_camera else "different pictures"
            print(f"{count:,} {kind}: {time.perf_counter() - began:.2f} s, {len(pairs):,} pairs")


if __name__ == "__main__":
    main()
