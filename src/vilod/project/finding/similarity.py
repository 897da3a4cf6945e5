"""The histogram on which a person sets how like an example an object must be."""

import numpy as np
from sqlalchemy import select

from vilod.project.finding.search_records import Histogram, Neighbour
from vilod.project.reviewing.objects import CORNERS, Objects
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, ObjectRow

BINS = 40
NEIGHBOURS = 4


def read_histogram(workspace: Workspace, objects: Objects, threshold: float) -> Histogram | None:
    """None until a search's objects have been compared with examples."""
    near = ObjectRow.similarity
    query = select(near).join(ImageRow).where(objects.searchable(), ObjectRow.verdict == "open")
    query = query.where(near.is_not(None), ObjectRow.word.is_not(None))
    cards = query.add_columns(ObjectRow.id, ObjectRow.image_id, *CORNERS).limit(NEIGHBOURS)
    with workspace.db.read() as session:
        values = np.array(session.scalars(query).all(), float)
        below = session.execute(cards.where(near < threshold).order_by(near.desc())).all()
        above = session.execute(cards.where(near >= threshold).order_by(near)).all()
    if not len(values):
        return None
    counts, edges = np.histogram(values, BINS, (max(-1, np.floor(values.min() * 10 - 1) / 10), 1))
    return Histogram(
        threshold=threshold,
        edges=edges.tolist(),
        counts=counts.tolist(),
        above=int((values >= threshold).sum()),
        just_below=[Neighbour.model_validate(row, from_attributes=True) for row in below[::-1]],
        just_above=[Neighbour.model_validate(row, from_attributes=True) for row in above],
    )
