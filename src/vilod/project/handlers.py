"""What the worker does for each kind of job."""

import time
from functools import partial
from itertools import zip_longest

from vilod.jobs.patience import Patient
from vilod.jobs.worker import REPORT_SECONDS, Handler
from vilod.learn import FAST
from vilod.learn.base import Checkpoint, Watch
from vilod.project.campaigns.campaigns import RETIRED
from vilod.project.campaigns.course import LATER
from vilod.project.choosing import overdue
from vilod.project.choosing.candidates import Ids
from vilod.project.learning import model_downloads, semi, training
from vilod.project.learning.options import TrainOptions
from vilod.project.mapping.atlas import FIRST_LAYOUT
from vilod.project.mapping.map_records import ImageFilter
from vilod.project.project import Project

EAGER_PRELABELS = 3
"""How many suggestions get their pre-labels before any other work goes on."""
MAPPED_FIRST = 10_000
"""Stage one has the machine to itself for so many images. Then it takes turns with stage two."""
RESCORE_SECONDS = 8.0
"""The longest that a batch waits for a new model's pre-labels. The last model's stand in."""
WAIT_SECONDS = 24.0
"""For the fast learner's training and those pre-labels together."""
FEW = 1_000
"""With more indexed images that time would not do, so a person who asks does not wait it out."""


def handlers(project: Project) -> dict[str, Handler]:
    background = project.background

    def prelabel(**wanted: list[int]) -> None:
        # Everybody's open image comes before anybody's next one.
        in_turn = (key for keys in zip_longest(*wanted.values()) for key in keys if key)
        project.prelabels.refresh(list(in_turn))

    def prelabel_batch() -> None:
        if project.versions.current():
            project.prelabels.refresh(project.suggestions.waiting()[:EAGER_PRELABELS])

    def embed(expected: bool = False) -> bool:
        if expected:
            project.atlas.get_ready()
        more = project.atlas.embed_some()
        project.atlas.arrange()
        if not project.suggestions.waiting():
            background.submit("suggest")
        if more and project.atlas.counts()[0] >= MAPPED_FIRST:
            background.take_turns("embed")
            return False
        return more

    def train(asked: bool = False, options: dict[str, object] | None = None) -> None:
        if asked or _training_is_due(project):
            wanted, watch = TrainOptions.of(options or {}), _publisher(project)
            with overdue.watched(waits_for_batch, lambda: background.hurry("round", late=True)):
                training.train(project.library, project.versions, wanted, watch, unasked=not asked)
            background.submit("rescore")
            background.submit("index")
            if project.rounds.budget_is_met():
                # Ahead of the next training, or steady labeling would never let the round end.
                background.submit("round")
            prelabel_batch()
        if project.serving.due():
            background.submit("trial")
        if (options or {}).get("semi_supervised") is None:
            background.submit("semi")

    def waits_for_batch() -> bool:
        return project.settings().auto_train and project.rounds.budget_is_met()

    def learn_from_unlabeled() -> None:
        if semi.is_due(project.library, project.versions):
            project.train(semi_supervised=True)
            background.submit("rescore")
            prelabel_batch()

    def trial(asked: bool = False, version: int | None = None) -> None:
        if version := version or project.serving.due():
            project.serving.serve(version)

    def campaign(trained: bool = False) -> None:
        def ask_for_training() -> object:
            if trained:
                return None
            # As a job of its own, it shows and can be cancelled like any other training.
            background.submit("train", asked=True)
            if project.learners.is_full():
                return None  # Volunteers go on with the model in use.
            background.submit("campaign", trained=True)
            return LATER

        if project.campaigns.advance_some(ask_for_training):
            background.submit("campaign")

    def time_training(asked: bool, options: dict[str, object]) -> None:
        project.learners.estimate(**options)

    def ship(asked: bool, **versions: int) -> None:
        for key, version in versions.items():
            export = partial(project.export_model, version=version)
            model_downloads.pack(project.workspace, key, version, export)

    def own_detector(asked: bool = False, source: str = "", add_classes: bool = False) -> None:
        if asked:
            project.detector.choose(source, add_classes=add_classes)
            background.submit("train")  # The fast learner's scorer knew other candidates.
        if asked or project.detector.follow_classes():
            background.submit("rescore")
            background.submit("index")
            prelabel_batch()

    def suggest(
        asked: bool = False,
        count: int | None = None,
        strategy: str | None = None,
        within: list[int] | dict[str, object] | None = None,
    ) -> None:
        project.suggestions.replace_skipped()
        if asked or _batch_is_due(project):
            if not asked or project.status().indexed <= FEW:
                rescore_a_while()
            if asked or not project.status().round or project.rounds.budget_is_met():
                begin_round(count, strategy, scope(within))
            else:
                project.rounds.top_up()
                prelabel_batch()

    def begin_round(
        count: int | None = None, strategy: str | None = None, within: Ids | None = None
    ) -> None:
        project.suggestions.renew(count, strategy, None, within)
        background.submit("index")  # The new batch, and the working set's new images.
        prelabel_batch()

    def scope(within: list[int] | dict[str, object] | None) -> Ids | None:
        if isinstance(within, dict):
            return project.browsing.ids(ImageFilter.model_validate(within))
        return within

    def rescore_a_while() -> None:
        model = project.versions.current()
        spent = model.summary["seconds"] if model and model.learner == FAST else 0
        until = time.monotonic() + min(RESCORE_SECONDS, WAIT_SECONDS - spent)
        while project.prelabels.rescore_some(RETIRED) and time.monotonic() < until:
            pass

    def find_lookalikes(asked: bool) -> None:
        project.likeness.search()
        background.submit("classify")

    def find() -> bool:
        more = project.searching.find_some()
        background.submit("cutouts")
        return more

    def classify() -> None:
        # Embedding a large pool takes long, so it must not keep this job's priority.
        if project.classing.update_some(most=0):
            background.submit("cutouts")

    def end_round(late: bool = False) -> None:
        if project.rounds.budget_is_met():
            project.suggestions.replace_skipped()
            if not late:
                rescore_a_while()
            begin_round()

    def stock() -> None:
        if count := project.leases.shortfall():
            project.suggestions.top_up(count)

    def label_rest(asked: bool, precision: float) -> bool:
        more = project.rest.prepare_some()
        if not more:
            project.rest.accept(precision)
            background.submit("suggest")
        return more

    def audit(asked: bool) -> None:
        project.audit.run()
        background.submit("rescore")  # It may have trained.
        background.submit("index")

    return {
        "prelabel": prelabel,
        "preview": project.previews.make,
        "classify": classify,
        "cutouts": project.classing.update_some,
        "find": find,
        "train": Patient(
            train, lambda options=None, **_: project.learners.is_full(**options or {})
        ),
        "semi": Patient(learn_from_unlabeled, lambda: True),
        "time": time_training,
        "detector": own_detector,
        "ship": ship,
        "suggest": suggest,
        "arrange": project.arranger.run,
        "place": project.atlas.arrange,
        "like": find_lookalikes,
        "object-map": lambda asked: project.object_atlas.draw(),
        "round": end_round,
        "stock": stock,
        "answer": project.serving.answer_waiting,
        "trial": trial,
        "rest": label_rest,
        "audit": audit,
        "campaign": campaign,
        "compare": project.health.compare_some,
        "embed": embed,
        "rescore": lambda: project.prelabels.rescore_some(RETIRED),
        "index": project.prelabels.index_some,
    }


def _training_is_due(project: Project) -> bool:
    return (
        project.settings().auto_train
        and not project.detector.serves_first_round()
        and training.has_news(project.library, project.versions)
        and not training.was_cancelled(project.library)
        and (
            not project.learners.is_full()
            or training.long_training_is_due(
                project.library, project.versions, project.rounds.budget_is_met()
            )
        )
    )


def _batch_is_due(project: Project) -> bool:
    embedded, total = project.atlas.counts()
    if embedded < min(total, FIRST_LAYOUT):
        return False
    if not project.rounds.budget_is_met():
        return not project.suggestions.waiting()
    # Without automatic training, a full round waits for the person to ask for it.
    return project.settings().auto_train or not training.has_news(project.library, project.versions)


def _publisher(project: Project) -> Watch:
    published = 0.0

    def publish(curve: list[Checkpoint]) -> None:
        nonlocal published
        if time.monotonic() - published >= REPORT_SECONDS or curve[-1].step == curve[-1].steps:
            project.background.queue.publish_curve("train", [vars(point) for point in curve])
            published = time.monotonic()

    return publish
