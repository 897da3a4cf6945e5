"""The stored detections, and keeping those of labelled images free of their own labels."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vilod.core.detections import Detections
from vilod.learn import FAST, learner_named
from vilod.learn.full.kinds import KINDS
from vilod.project.classes import ClassTable
from vilod.project.history import chunks
from vilod.project.learning import training
from vilod.project.learning.examples import fingerprint_now, read_lesson
from vilod.project.learning.options import TrainOptions
from vilod.project.learning.recipes import examples_of
from vilod.project.learning.stored_detections import in_classes_of_today
from vilod.project.learning.versions import Versions
from vilod.project.library import Library
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, PredictionRow


def train_if_stale(library: Library, versions: Versions) -> None:
    """Afterwards each labelled image has held-out detections, unless there are too few.

    A full detector stays in use as it is, since its training takes too long to start unasked.
    """
    model = versions.current()
    if model and model.learner in KINDS:
        return
    if model and model.fingerprint == fingerprint_now(library):
        # Going back to a version predicts its training images again, with their labels known.
        done = PredictionRow.image_id.in_(select(ImageRow.id).filter_by(state="done"))
        kept = select(func.count()).select_from(PredictionRow).where(done)
        with library.workspace.db.read() as session:
            count = session.scalar(kept.filter_by(model_version=model.version, held_out=True))
        if count == model.summary["images"] or model.summary["quality"] is None:
            return
    training.train(library, versions, TrainOptions(learner=FAST, bounded=False))


def blind_detections(library: Library, versions: Versions) -> dict[int, Detections]:
    """What a full detector lacks: held-out detections in every labelled pool image.

    They are a fast model's, which is not kept.
    """
    model = versions.current()
    if model is None or model.learner not in KINDS:
        return {}
    found = examples_of(library, read_lesson(library, drafts=True), pixels=False)
    seed = library.workspace.settings().seed
    trained = learner_named(FAST).fit([e for _, e in found], None, seed, library.progress)
    pairs = zip(found, trained.held_out or (), strict=False)
    return {image.id: blind for (image, _), blind in pairs if blind is not None}


def read_found(
    workspace: Workspace, session: Session, image_ids: Sequence[int], held_out: bool = False
) -> dict[int, Detections]:
    """The detections of the model in use, for those of the images that have them."""
    table = ClassTable(workspace, session)
    query = select(PredictionRow.image_id, PredictionRow.detections)
    query = query.filter_by(model_version=workspace.row(session).model_version)
    if held_out:
        query = query.filter_by(held_out=True)
    return {
        image_id: in_classes_of_today(blob, table)
        for part in chunks(image_ids)
        for image_id, blob in session.execute(query.where(PredictionRow.image_id.in_(part)))
    }
