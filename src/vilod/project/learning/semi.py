"""The unlabeled images that a semi-supervised training reads, and when one is worth running."""

from vilod.core.vocabulary import OPEN
from vilod.learn import FAST
from vilod.learn.base import Learner, Needs
from vilod.learn.fast.plan import MAX_HELD_PIXELS
from vilod.learn.semi.learner import SemiSupervised
from vilod.learn.semi.pseudo import Teaching, parts_of
from vilod.learn.semi.views import Unlabeled
from vilod.project.learning.distilling import pool_to_label
from vilod.project.learning.examples import read_lesson
from vilod.project.learning.versions import Versions
from vilod.project.library import Library
from vilod.project.seen import SeenImage, StrongView

MAX_PIXELS = MAX_HELD_PIXELS - 25e6
"""Of the unlabeled images' maps. The rest of the dense head's room is for the labelled ones."""
FEWEST_LABELLED = 10
GROWTH = 1.25
"""Unasked, the step runs again when the labelled images have grown by this factor."""


def two_views(image: SeenImage) -> Unlabeled:
    strong = StrongView(**vars(image))
    return Unlabeled(image.file.digest, image, strong, strong.distortion)


def affordable(needs: Needs, wanted: int) -> int:
    return min(wanted, int(MAX_PIXELS / (2 * needs.side**2))) if needs.side else wanted


def semi_supervised(library: Library, learner: Learner, needs: Needs) -> SemiSupervised:
    """With both views of a sample of the unlabeled images indexed."""
    settings = library.workspace.settings()

    def index(image: SeenImage) -> Unlabeled:
        for view in image, StrongView(**vars(image)):
            view.prepare(needs)
        return two_views(image)

    pool = pool_to_label(library, affordable(needs, settings.pseudo_images))
    images = [views for _, views in library.visit(index, pool, "Indexing unlabeled images")]
    teaching = Teaching(settings.pseudo_threshold or None, settings.pseudo_view)
    return SemiSupervised(learner, images, teaching)


def can_gain(library: Library, versions: Versions) -> bool:
    """Whether the model in use takes steps, can be judged, and has unlabeled images to read."""
    loaded = versions.require()
    return bool(
        loaded.row.summary["quality"] and parts_of(loaded.model) and pool_to_label(library, 1)
    )


def is_due(library: Library, versions: Versions) -> bool:
    """Whether to run the step unasked. It gains most while labels are few."""
    settings = library.workspace.settings()
    if not (settings.semi_supervised and settings.auto_train and settings.learner == FAST):
        return False
    current, known = versions.current(), versions.all()
    # Someone who has gone back to an earlier version wants that one.
    if current is None or current.version != known[-1].version:
        return False
    columns = library.workspace.columns()
    most = min(int((columns.learnable & columns.in_state(*OPEN)).sum()), settings.pseudo_images)
    # A training from scratch forgets what the last step taught.
    last = next((v for v in reversed(known) if v.semi or not v.warm_started), known[-1])
    least = max(FEWEST_LABELLED, GROWTH * last.images if last.semi else 0)
    return (
        least <= known[-1].images <= most
        and versions.is_up_to_date(read_lesson(library, drafts=True))
        and can_gain(library, versions)
    )
