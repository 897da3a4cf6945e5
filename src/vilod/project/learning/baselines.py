"""Learning curves to hold this project's against: a simulation's, or another project's."""

from contextlib import closing, suppress
from pathlib import Path

from pydantic import ValidationError
from sqlalchemy import select

from vilod.core.errors import VilodError
from vilod.core.fence import Fence
from vilod.project.records import Record
from vilod.project.simulation_records import RESULTS, SIMULATIONS, Simulation
from vilod.project.status import describe
from vilod.store.database import FILE_NAME, Database
from vilod.store.schema import ModelRow

MAX_BYTES = 200_000_000


class BaselinePoint(Record):
    images: float
    metrics: dict[str, float]


class Baseline(Record):
    name: str
    about: str
    """How its figures were measured."""
    points: list[BaselinePoint]


def own_baselines(project: Path) -> list[Baseline]:
    """From the simulations in a project's folder."""
    found = []
    for file in sorted(project.glob(f"{SIMULATIONS}/*/{RESULTS}")):
        with suppress(VilodError):
            found += _simulated(file)
    return found


def baselines_in(source: Path, fence: Fence) -> list[Baseline]:
    """From a project's folder, a simulation's folder, or its JSON file."""
    for path in (source, source / FILE_NAME, source / RESULTS):
        fence.require(path)
    if (source / FILE_NAME).is_file():
        return [_labelled(source)]
    file = source / RESULTS if source.is_dir() else source
    if not file.is_file():
        raise VilodError(f"There is no project and no simulation at {source}.")
    return _simulated(file)


def _simulated(file: Path) -> list[Baseline]:
    if file.stat().st_size > MAX_BYTES:
        raise VilodError(f"{file} is larger than a simulation may be: {MAX_BYTES // 10**6} MB.")
    try:
        simulation = Simulation.model_validate_json(file.read_text("utf-8-sig"))
    except (ValidationError, UnicodeError) as error:
        raise VilodError(f"{file} is not a file that `vilod simulate` wrote.") from error
    return [
        Baseline(
            name=f"{curve.strategy} on {file.parent.name}",
            about=f"simulated, on {simulation.held_out:,} {simulation.scored_on} images",
            points=[
                BaselinePoint(images=step.images, metrics={"map": step.map, "map50": step.map50})
                for step in curve.steps
            ],
        )
        for curve in simulation.curves
    ]


def _labelled(folder: Path) -> Baseline:
    with closing(Database(folder / FILE_NAME)) as db, db.read() as session:
        rows = session.scalars(select(ModelRow).order_by(ModelRow.version))
        latest = {model.images: model.quality for model in map(describe, rows)}
    points = [
        BaselinePoint(images=images, metrics=quality.metrics.model_dump())
        for images, quality in sorted(latest.items())
        if quality
    ]
    if not points:
        raise VilodError(f"The project in {folder} has no model with an estimate of its quality.")
    return Baseline(name=folder.name, about="the other project’s own estimates", points=points)
