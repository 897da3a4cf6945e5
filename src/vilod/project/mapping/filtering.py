"""Which images meet a filter, as a mask over the columns."""

from typing import get_args

import numpy as np
from sqlalchemy import Select, select

from vilod.atlas.lasso import enclosed
from vilod.core.arrays import Bools, Ints
from vilod.project.classes import ClassTable, thresholds_in_use
from vilod.project.mapping.lookups import holdings_in, names_in
from vilod.project.mapping.map_records import Conditions, ImageFilter, Layer
from vilod.project.workspace import Workspace
from vilod.store.columns import Columns
from vilod.store.schema import CampaignImageRow, ImageRow, SuggestionRow

LAYERS: tuple[Layer, ...] = get_args(Layer)


def on_map(columns: Columns) -> Bools:
    return columns.in_split("pool") & ~np.isnan(columns.x)


def layers_of(workspace: Workspace, columns: Columns) -> Ints:
    """Each image's place in `LAYERS`."""
    with workspace.db.read() as session:
        batch = select(SuggestionRow.image_id).filter_by(round=workspace.row(session).round)
        suggested = columns.among(session.scalars(batch).all()) & columns.learnable
    done = columns.in_state("done")
    overriding: dict[Layer, Bools] = {
        "kept": columns.kept,
        "suggested": suggested,
        "vouched": columns.vouched,
        "skipped": columns.in_state("skipped"),
        "done": done,
        "empty": done & (columns.boxes == 0),
    }
    layers = np.full(len(columns), LAYERS.index("unlabeled"), np.uint8)
    for layer, members in overriding.items():
        layers[members] = LAYERS.index(layer)
    return layers


def outside(layers: Ints, hidden: list[Layer]) -> Bools:
    return np.array([layer not in hidden for layer in LAYERS]).take(layers)


def meeting(workspace: Workspace, columns: Columns, wanted: ImageFilter) -> Bools:
    chosen = _meeting(workspace, columns, wanted)
    if wanted.steps is not None:
        gathered = np.zeros(len(columns), bool)
        for step in wanted.steps:
            found = _meeting(workspace, columns, step)
            gathered = gathered & ~found if step.remove else gathered | found
        chosen &= gathered
    return chosen


def _meeting(workspace: Workspace, columns: Columns, wanted: Conditions) -> Bools:
    chosen = columns.in_split(wanted.split) if wanted.split else np.ones(len(columns), bool)
    if wanted.state:
        chosen &= columns.in_state(wanted.state)
    if wanted.kept is not None:
        chosen &= columns.kept == wanted.kept
    if wanted.min_confidence is not None:
        chosen &= columns.confidence >= wanted.min_confidence
    if wanted.max_confidence is not None:
        chosen &= columns.confidence <= wanted.max_confidence
    if wanted.predicted_id is not None:
        chosen &= columns.predicted == wanted.predicted_id
    if wanted.cluster is not None:
        chosen &= columns.cluster == wanted.cluster
    if wanted.ids is not None:
        chosen &= columns.among(wanted.ids)
    if wanted.polygon:
        chosen &= enclosed(columns.x, columns.y, np.array(wanted.polygon))
    if wanted.hidden:
        chosen &= outside(layers_of(workspace, columns), wanted.hidden)
    if wanted.name:
        chosen &= columns.among(names_in(workspace).containing(workspace, wanted.name))
    if wanted.class_id is not None:
        chosen &= _holding(workspace, columns, wanted.class_id)
    if wanted.label_id is not None:
        chosen &= _holding(workspace, columns, wanted.label_id, labels_only=True)
    if wanted.this_round is not None:
        with workspace.db.read() as session:
            now = select(ImageRow.id).filter_by(done_round=workspace.row(session).round)
        chosen &= _found(workspace, columns, now) == wanted.this_round
    if at := wanted.campaign:
        members = select(CampaignImageRow.image_id).filter_by(campaign_id=at.id, stage=at.stage)
        chosen &= _found(workspace, columns, members)
    return chosen


def _found(workspace: Workspace, columns: Columns, ids: Select[int]) -> Bools:
    with workspace.db.read() as session:
        return columns.among(np.fromiter(session.connection().scalars(ids), np.int64))


def _holding(
    workspace: Workspace, columns: Columns, class_id: int, *, labels_only: bool = False
) -> Bools:
    """The images that show a box of this class: their own, or a pre-label."""
    with workspace.db.read() as session:
        table = ClassTable(workspace, session)
        class_id = table.row(class_id).id
        threshold = thresholds_in_use(workspace, session, table).get(class_id)
    same = [key for key, today in table.aliases.items() if today == class_id]
    holding = columns.among(holdings_in(workspace).drawn(workspace, same, ignored=not labels_only))
    if threshold is not None and not labels_only:
        scores = holdings_in(workspace).best_scores(workspace, columns, same)
        holding |= (scores >= threshold) & columns.in_state("unlabeled")
    return holding
