"""Names for the array types in signatures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Arrays = dict[str, Array]


def unit_rows(vectors: Floats) -> Floats:
    """Scales each row to length one, so that products are cosines."""
    rows = vectors.astype(np.float32)
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)


def nested(**sections: Arrays) -> Arrays:
    """Several sets of arrays as one, for a file."""
    return {f"{name}.{k}": v for name, arrays in sections.items() for k, v in arrays.items()}


def section(arrays: Arrays, name: str) -> Arrays:
    """One of the sets that `nested` joined; empty if there is none of that name."""
    return {k.removeprefix(f"{name}."): v for k, v in arrays.items() if k.startswith(f"{name}.")}


def contiguous(arrays: Arrays) -> Arrays:
    """For safetensors, which writes an array's memory as it lies, whatever its strides say."""
    return {name: array.copy(order="C") for name, array in arrays.items()}
