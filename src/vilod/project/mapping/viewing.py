"""What the map shows: its totals, the points of a view, and the heat map."""

import numpy as np

from vilod.atlas import heat
from vilod.core.arrays import Bools, Ints
from vilod.project.mapping.arranging import outgrown
from vilod.project.mapping.filtering import LAYERS, layers_of, meeting, on_map, outside
from vilod.project.mapping.map_records import (
    Heat,
    HeatMode,
    Layout,
    MapPoints,
    MapSummary,
    MapView,
    Window,
)
from vilod.project.workspace import Workspace
from vilod.store.columns import Columns

RARE_SHARE = 0.1
"""Of `most`: how many labelled, matching or selected images show, however rare they are."""
MAX_HEATED = 50_000


def read_summary(workspace: Workspace) -> MapSummary:
    columns = workspace.columns()
    with workspace.db.read() as session:
        project = workspace.row(session)
    shown = on_map(columns)
    x, y = (axis[shown] if shown.any() else np.zeros(1) for axis in (columns.x, columns.y))
    images, layers = int(np.count_nonzero(shown)), _tally(layers_of(workspace, columns)[shown])
    return MapSummary(
        images=images,
        bounds=Window(x1=x.min().item(), y1=y.min().item(), x2=x.max().item(), y2=y.max().item()),
        layers={LAYERS[code]: count for code, count in layers.items()},
        predicted=_tally(columns.predicted[shown & (columns.predicted > 0)]),
        clusters=_tally(columns.cluster[shown & (columns.cluster >= 0)]),
        scored=int(np.count_nonzero(shown & ~np.isnan(columns.confidence))),
        kept=int(np.count_nonzero(shown & columns.kept)),
        layout=Layout(**project.map_layout),
        outgrown=not project.map_provisional and outgrown(images, project.map_fitted),
    )


def read_points(workspace: Workspace, view: MapView | None) -> MapPoints:
    columns = workspace.columns()
    layers, shown = layers_of(workspace, columns), on_map(columns)
    matches, selected = np.ones(len(columns), bool), np.zeros(len(columns), bool)
    if view is None:
        rows = np.flatnonzero(shown)
    else:
        if window := view.window:
            shown &= (columns.x >= window.x1) & (columns.x <= window.x2)
            shown &= (columns.y >= window.y1) & (columns.y <= window.y2)
        if view.hidden:
            shown &= outside(layers, view.hidden)
        rare = [~columns.in_state("unlabeled") | columns.kept]
        if view.filter:
            rare.append(matches := meeting(workspace, columns, view.filter))
        if view.selection:
            rare.append(selected := meeting(workspace, columns, view.selection))
        rows = _sample(columns, shown, layers, rare, view)
    labelled = np.isin(layers[rows], [LAYERS.index("done"), LAYERS.index("vouched")])
    return MapPoints(
        id=columns.id[rows].astype(np.int32),
        x=columns.x[rows],
        y=columns.y[rows],
        layer=layers[rows],
        class_id=np.where(labelled, columns.drawn[rows], 0),
        predicted_id=columns.predicted[rows],
        confidence=columns.confidence[rows],
        cluster=columns.cluster[rows],
        matches=matches[rows],
        selected=selected[rows],
        in_view=int(np.count_nonzero(shown)),
    )


def _sample(columns: Columns, shown: Bools, layers: Ints, rare: list[Bools], view: MapView) -> Ints:
    """The first by their content, so that a point stays on show as the window narrows to it."""
    parts = [
        columns.first(shown, view.most),
        columns.first(shown & (layers == LAYERS.index("suggested")), view.most),
        *(columns.first(shown & kind, int(RARE_SHARE * view.most)) for kind in rare),
    ]
    if view.scored:
        parts.append(columns.first(shown & ~np.isnan(columns.confidence), view.most))
    return np.unique(np.concatenate(parts))


def read_heat(workspace: Workspace, mode: HeatMode) -> Heat | None:
    columns = workspace.columns()
    with workspace.db.read() as session:
        version = workspace.row(session).model_version
    scored = on_map(columns) & columns.scored(version) & ~columns.in_state("skipped")
    rows = columns.first(scored, MAX_HEATED)
    weights = heat.uncertainty(columns.confidence[rows].astype(float))
    if mode == "mean":
        weights *= heat.presence(columns.best[rows], workspace.settings().min_score)
    if not weights.any():
        return None
    points = np.column_stack([columns.x[rows], columns.y[rows]]).astype(float)
    surface = (heat.local_mean if mode == "mean" else heat.density)(points, weights)
    return Heat(
        x1=surface.x[0],
        y1=surface.y[0],
        x2=surface.x[-1],
        y2=surface.y[-1],
        columns=len(surface.x),
        values=(surface.values / surface.values.max()).round(3).ravel().tolist(),
        images=len(rows),
        pool=int(np.count_nonzero(columns.in_split("pool") & ~columns.in_state("skipped"))),
    )


def _tally(codes: Ints) -> dict[int, int]:
    return {code: count for code, count in enumerate(np.bincount(codes).tolist()) if count}
