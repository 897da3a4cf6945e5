"""Writing a model version as ONNX, with all that it takes to run it elsewhere."""

import json
from importlib import resources
from pathlib import Path

import numpy as np
from sqlalchemy import func, select

from vilod.core.errors import VilodError
from vilod.project.classes import ClassTable
from vilod.project.learning.versions import Versions
from vilod.project.library import Library
from vilod.project.records import Record
from vilod.project.transfer.export_folder import export_folder
from vilod.project.transfer.related import sources_near
from vilod.store.schema import ImageRow

USUAL_SIDE = 640
INTERFACE = {
    "input": {"image": "uint8 RGB of any size, upright: height, width, 3. The graph resizes it."},
    "outputs": {
        "boxes": "x1, y1, x2, y2 in the image's pixels, best first",
        "scores": "The chance that a box is right. Keep those that reach their class's threshold.",
        "classes": "Indices into classes and thresholds",
    },
}


class ModelExport(Record):
    folder: str
    model_version: int
    classes: list[str]
    bytes: int


def export_model(
    library: Library, versions: Versions, out: Path, version: int | None = None
) -> ModelExport:
    import onnx

    from vilod.learn.fast.model import FastModel
    from vilod.learn.full.model import FullModel
    from vilod.ship import fast, full

    workspace, loaded = (
        library.workspace,
        versions.require() if version is None else versions.read(version),
    )
    if not isinstance(model := loaded.model, FastModel | FullModel):
        raise VilodError(f"Version {loaded.row.version} was not trained here. Run `vilod train`.")
    mine = select(ImageRow.width, ImageRow.height)
    commonest = mine.group_by(ImageRow.width, ImageRow.height).order_by(func.count().desc())
    with workspace.db.read() as session:
        table = ClassTable(workspace, session)
        usual = np.array(session.execute(commonest.limit(1)).first() or (1, 1))
    # Only its shape matters.
    width, height = np.ceil(usual * USUAL_SIDE / usual.max()).astype(int).tolist()
    names, positions = list(table.names.values()), table.positions(loaded.row.class_ids)
    learned = table.thresholds(loaded.row.class_ids, loaded.model.thresholds)
    # A class that is newer than the model never shows.
    about = {
        "classes": names,
        "thresholds": [learned.get(key, 1.0) for key in table.names],
    } | INTERFACE

    with export_folder(out, lambda: sources_near(workspace, out)) as folder:
        library.progress("Exporting the model", 0, 0)
        if isinstance(model, FullModel):
            graph = full.graph(model, positions)
        else:
            graph = fast.graph(model, library.models, positions, (width, height))
        onnx.helper.set_model_props(graph, {key: json.dumps(about[key]) for key in about})
        onnx.save(graph, folder / "model.onnx")
        (folder / "model.json").write_text(json.dumps(about, indent=1), encoding="ascii")
        (folder / "detect.py").write_bytes(
            (resources.files("vilod.ship") / "detect.py").read_bytes()
        )
    size = (out / "model.onnx").stat().st_size
    return ModelExport(folder=str(out), model_version=loaded.row.version, classes=names, bytes=size)
