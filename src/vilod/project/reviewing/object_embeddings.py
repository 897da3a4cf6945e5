"""The objects' cut-out embeddings, computed where they are missing. Not for the server."""

import numpy as np
from sqlalchemy import select

from vilod.core.arrays import Bools, Floats, unit_rows
from vilod.project.finding.cutouts import Cutouts
from vilod.project.history import chunks
from vilod.project.library import Library
from vilod.project.reviewing.objects import SLICE, Listed, Objects
from vilod.store.schema import ImageRow


def embeddings_of(
    library: Library, objects: Objects, cutouts: Cutouts, listed: Listed, wanted: Bools
) -> tuple[Bools, Floats]:
    """Which objects have an embedding, and those as unit rows. The `wanted` ones get theirs."""
    kind = cutouts.model.kind
    known = objects.embeddings(kind)
    missing: dict[int, list[int]] = {}
    for row in np.flatnonzero(wanted & ~np.isin(listed.ids, list(known))).tolist():
        missing.setdefault(int(listed.image_ids[row]), []).append(row)
    for part in chunks(list(missing), SLICE):
        with library.workspace.db.read() as session:
            images = session.scalars(select(ImageRow).where(ImageRow.id.in_(part))).all()
        if made := cutouts.embed([(image, listed.boxes[missing[image.id]]) for image in images]):
            ids = [key for image_id in made for key in listed.ids[missing[image_id]].tolist()]
            vectors = np.vstack(list(made.values()))
            objects.keep_embeddings(ids, vectors, kind)
            known |= dict(zip(ids, vectors, strict=True))
    has = np.isin(listed.ids, list(known))
    return has, unit_rows(np.array([known[key] for key in listed.ids[has].tolist()]))
