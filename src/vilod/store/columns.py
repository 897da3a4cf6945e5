"""What is known of every image, as arrays, so that a million are filtered in milliseconds."""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Annotated, Any, Self, get_args

import numpy as np

from vilod.core.arrays import Array, Arrays, Bools, Floats, Ints
from vilod.core.vocabulary import Split, State

SPLITS: tuple[Split, ...] = get_args(Split)
STATES: tuple[State, ...] = get_args(State)


@dataclass(frozen=True, eq=False)
class Columns:
    """One row for each image, in the order of their ids. The arrays are shared: only read them."""

    id: Annotated[Ints, np.int64]
    content: Annotated[Ints, np.int64]
    """Equal for copies. In its order, the first images are a fair sample."""
    split: Annotated[Ints, np.int8]
    state: Annotated[Ints, np.int8]
    """Places in `SPLITS` and `STATES`."""
    vouched: Annotated[Bools, np.bool_]
    kept: Annotated[Bools, np.bool_]
    unreadable: Annotated[Bools, np.bool_]
    tile: Annotated[Bools, np.bool_]
    checklist: Annotated[Ints, np.int32]
    boxes: Annotated[Ints, np.int32]
    drawn: Annotated[Ints, np.int32]
    """The commonest class of its boxes. 0 without any."""
    features: Annotated[Ints, np.uint32]
    """The `features_code` of what stage two has cached. 0 without any."""
    embedded: Annotated[Bools, np.bool_]
    x: Annotated[Floats, np.float32]
    y: Annotated[Floats, np.float32]
    """NaN without a place on the map."""
    cluster: Annotated[Ints, np.int16]
    """-1 in none."""
    version: Annotated[Ints, np.int32]
    """Of the model behind its pre-labels. -1 without any."""
    confidence: Annotated[Floats, np.float32]
    predicted: Annotated[Ints, np.int32]
    """The commonest class of its pre-labels. 0 without any."""
    best: Annotated[Floats, np.float32]
    """Where the confidence is 0, the highest score. Elsewhere 1."""

    @classmethod
    def of(cls, values: dict[str, Any]) -> Self:
        kinds = {column.name: get_args(column.type)[1] for column in fields(cls)}
        return cls(**{name: np.asarray(values.get(name, ()), kinds[name]) for name in kinds})

    def arrays(self) -> Arrays:
        return {column.name: getattr(self, column.name) for column in fields(self)}

    def __len__(self) -> int:
        return len(self.id)

    def in_split(self, *splits: Split) -> Bools:
        return _among(self.split, [SPLITS.index(split) for split in splits])

    def in_state(self, *states: State) -> Bools:
        return _among(self.state, [STATES.index(state) for state in states])

    def among(self, image_ids: Collection[int] | Ints) -> Bools:
        chosen = np.zeros(len(self), bool)
        chosen[self.rows(image_ids)] = True
        return chosen

    def rows(self, image_ids: Collection[int] | Ints) -> Ints:
        """Where these images are, in their order. Unknown ones are left out."""
        ids = image_ids if isinstance(image_ids, np.ndarray) else np.array(list(image_ids))
        rows = np.searchsorted(self.id, ids)
        inside = rows < len(self)
        return rows[inside][self.id[rows[inside]] == ids[inside]]

    def copies_of(self, chosen: Bools) -> Bools:
        """The chosen images, and all that have the same content as one of them."""
        wanted = self.content[chosen]
        # A table of the low bits rules most images out, where `isin` would sort them all.
        low = 2**20 - 1
        hinted = np.zeros(low + 1, bool)
        hinted[wanted & low] = True
        same = hinted[self.content & low]
        others = same & ~chosen
        same[others] = np.isin(self.content[others], wanted)
        return same

    def first(self, chosen: Bools, most: int | None = None) -> Ints:
        """The rows of the first of the chosen images, in the order of their content."""
        rows = np.flatnonzero(chosen)
        if most is not None and len(rows) > most:
            rows = np.sort(rows[np.argpartition(self.content[rows], most)[:most]])
        return rows[np.argsort(self.content[rows], kind="stable")]

    def distinct(self, chosen: Bools) -> Ints:
        """The rows of the chosen images in the order of their content, and of copies the first."""
        rows = self._order[chosen[self._order]]
        return rows[np.diff(self.content[rows], prepend=-1) != 0]

    def scored(self, version: int | None) -> Bools:
        """The images whose pre-labels are this version's, or will be replaced by its own."""
        return (self.version >= 0) & ((self.version == version) | (self.features != 0))

    @cached_property
    def _order(self) -> Ints:
        return np.argsort(self.content, kind="stable")

    @cached_property
    def pool(self) -> Bools:
        """The pool's images that can be read."""
        return self.in_split("pool") & ~self.unreadable

    @cached_property
    def learnable(self) -> Bools:
        """Those, less the copies of validation and test images."""
        return self.pool & ~self.copies_of(~self.in_split("pool"))

    def updated(self, changed: Columns) -> Columns:
        """With these rows in place of the old ones. A new image's id is above all others."""
        rows = self.rows(changed.id)
        arrays = self.arrays()
        for name, values in changed.arrays().items():
            old, again, new = arrays[name], values[: len(rows)], values[len(rows) :]
            if len(new) or old[rows].tobytes() != again.tobytes():
                arrays[name] = np.concatenate([old, new])
                arrays[name][rows] = again
        columns = Columns(**arrays)
        if all(arrays[name] is getattr(self, name) for name in ("content", "split", "unreadable")):
            # These rest on nothing else, and take long.
            known = vars(self).copy().items()
            vars(columns).update({k: v for k, v in known if k in ("_order", "pool", "learnable")})
        return columns


def contents(digests: Sequence[str] | Sequence[bytes]) -> Ints:
    """60 bits of each digest, from both of its ends."""
    letters = np.array(digests, "S64").view(np.uint8).reshape(-1, 64)[:, np.r_[:8, 57:64]]
    digits = ((letters & 15) + 9 * (letters >> 6)).astype(np.int64)
    return digits @ 16 ** np.arange(14, -1, -1, dtype=np.int64)


def features_code(key: str | None) -> int:
    return 0 if key is None else zlib.crc32(key.encode()) | 1


def _among(codes: Array, wanted: list[int]) -> Bools:
    found = np.zeros(len(codes), bool)
    for code in wanted:
        found |= codes == code
    return found
