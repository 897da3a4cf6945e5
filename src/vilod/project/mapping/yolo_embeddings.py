"""Images as a trained YOLO sees them."""

import hashlib
from collections.abc import Sequence
from itertools import batched

import numpy as np
from sqlalchemy import select

from vilod.core.arrays import Arrays, Floats, unit_rows
from vilod.project.history import CHUNK
from vilod.project.learning.versions import Versions
from vilod.project.library import Library
from vilod.project.seen import SeenImage
from vilod.project.workspace import Workspace
from vilod.store.cache import pack
from vilod.store.schema import ImageRow, ModelRow


def yolo_version(workspace: Workspace) -> int | None:
    """The version in use if it is a YOLO, or else the newest that is."""
    query = select(ModelRow.version).filter_by(project_id=workspace.id, learner="yolo")
    with workspace.db.read() as session:
        versions, in_use = session.scalars(query).all(), workspace.row(session).model_version
    return in_use if in_use in versions else max(versions, default=None)


def yolo_embeddings(library: Library, image_ids: Sequence[int]) -> dict[int, Floats]:
    """Of those images that can be read. None at all without a YOLO."""
    if (version := yolo_version(library.workspace)) is None:
        return {}
    from vilod.learn.full.embedding import embedder
    from vilod.learn.full.model import FullModel

    model = Versions(library.workspace).read(version).model
    assert isinstance(model, FullModel)
    embed = embedder(model)
    kind = f"yolo-embedding-{hashlib.sha256(pack(model.stored)).hexdigest()[:16]}"

    def cached(image: SeenImage) -> Floats:
        def compute() -> Arrays:
            return {"embedding": unit_rows(embed(image)).astype(np.float16)}

        return image.cached(kind, compute)["embedding"]

    with library.workspace.db.read() as session:
        images = [
            image
            for part in batched(image_ids, CHUNK, strict=False)
            for image in session.scalars(select(ImageRow).where(ImageRow.id.in_(part)))
        ]
    return {
        image.id: found for image, found in library.visit(cached, images, "Embedding with YOLO")
    }
