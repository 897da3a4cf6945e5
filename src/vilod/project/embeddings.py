"""The images' embeddings, which are read by id: a million are too many to hold."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from vilod.core.arrays import Floats, Ints, unit_rows
from vilod.project.history import chunks
from vilod.store.schema import PointRow


def decode_embeddings(blobs: Sequence[bytes | None]) -> Floats:
    """Rows of length one. NaN for an image that has none."""
    known = [blob for blob in blobs if blob]
    decoded = np.frombuffer(b"".join(known), np.float16).reshape(len(known), -1 if known else 1)
    embeddings = np.full((len(blobs), decoded.shape[1]), np.nan, np.float32)
    embeddings[[bool(blob) for blob in blobs]] = unit_rows(decoded)
    return embeddings


def read_embeddings(session: Session, image_ids: Sequence[int] | Ints) -> Floats:
    ids = np.asarray(image_ids).tolist()
    query = select(PointRow.image_id, PointRow.embedding)
    found: dict[int, bytes] = {}
    for part in chunks(ids):
        found |= dict(session.connection().execute(query.where(PointRow.image_id.in_(part))).all())
    return decode_embeddings([found.get(key) for key in ids])
