"""The entry to the Python API."""

from collections.abc import Collection
from pathlib import Path
from typing import Self

from vilod.core.errors import VilodError
from vilod.core.progress import Progress, silent
from vilod.core.vocabulary import Split
from vilod.jobs.cluster.link import Cluster
from vilod.learn.base import Watch
from vilod.project.data.health_records import RelinkReport
from vilod.project.data.pieces import Cutting
from vilod.project.data.relinking import follow_project, relink
from vilod.project.finding.search_records import ObjectLabels, Search, SearchState
from vilod.project.forking import fork_into
from vilod.project.learning import training
from vilod.project.learning.baselines import Baseline, baselines_in, own_baselines
from vilod.project.learning.options import TrainOptions
from vilod.project.learning.predicting import PredictReport, predict_source
from vilod.project.learning.reports import TrainingReport
from vilod.project.learning.shipping import ModelExport, export_model
from vilod.project.learning.training_report import read_report
from vilod.project.mapping.map_records import ImageFilter
from vilod.project.parts import Parts
from vilod.project.records import ModelVersion, Settings, Status, Suggestion
from vilod.project.reviewing.object_labels import label_objects
from vilod.project.reviewing.review_records import Collected, ObjectPage, ObjectQuery
from vilod.project.seen import SeenImage
from vilod.project.settings import change_settings
from vilod.project.status import read_status
from vilod.project.together.events import read_history
from vilod.project.together.people import read_people
from vilod.project.together.records import History, Person
from vilod.project.transfer import backups
from vilod.project.transfer.exporting import ExportReport, export_dataset
from vilod.project.transfer.import_report import AddReport
from vilod.project.transfer.importing import add_source
from vilod.project.transfer.moving import MoveReport, move_project
from vilod.project.workspace import Location, Workspace, absolute, source_at
from vilod.select.registry import strategy_named


class Project(Parts):
    """Images, their labels and the models trained on them, kept in one folder.

    The folder is created if need be. Methods index what they need, and return when they are done.
    Edits are recorded under `author`, by default the login name.
    With `ray` (`"local"`, or a head node's `"HOST:PORT"`), indexing, prediction and auto-labeling
    run on Ray until the project is closed.
    """

    def __init__(
        self,
        folder: Location,
        *,
        author: str | None = None,
        progress: Progress = silent,
        ray: str | None = None,
    ) -> None:
        super().__init__(Workspace(absolute(folder), author), progress)
        try:
            follow_project(self.workspace)
            if ray is not None:
                self.workspace.cluster = Cluster(ray)
                self.library.cluster_workers()  # One that won't do is refused before any work.
        except BaseException:
            self.close()
            raise

    @classmethod
    def restore(cls, backup: Location, folder: Location, *, progress: Progress = silent) -> Self:
        """Makes a project from a backup, in a new or empty folder, and opens it."""
        backups.restore(absolute(backup), absolute(folder), progress)
        return cls(folder, progress=progress)

    def acting_as(self, author: str) -> Self:
        """The same project, whose edits are recorded under another name."""
        return self._twin(self.workspace.acting_as(author), self._progress)

    def reporting(self, progress: Progress) -> Self:
        """The same project, whose work reports to `progress`."""
        return self._twin(self.workspace, progress)

    def _twin(self, workspace: Workspace, progress: Progress) -> Self:
        twin = object.__new__(type(self))
        Parts.__init__(twin, workspace, progress)
        return twin

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self.workspace.cluster:
            self.workspace.cluster.close()
        self.workspace.close()

    @property
    def folder(self) -> Path:
        return self.workspace.folder

    def status(self) -> Status:
        return read_status(self.workspace)

    def settings(self) -> Settings:
        return self.workspace.settings()

    def configure(self, **changes: object) -> Settings:
        """Changes the named settings, and returns all of them."""
        return change_settings(self.workspace, changes)

    def add(
        self,
        source: Location,
        *,
        split: Split | None = None,
        labels: bool = True,
        empty_is_done: bool = False,
        dry_run: bool = False,
        every: float | None = None,
        change: float | None = None,
        tile: int | None = None,
        overlap: int | None = None,
    ) -> AddReport:
        """Adds a folder of images, one image, a video, a zip, or a data set with its labels.

        Each of them may also lie in a bucket, at `s3://bucket/key`.
        A video gives a frame `every` so many seconds, if over the share `change` of its pixels
        has changed. Images with a side over `tile` pixels are cut into tiles that `overlap`.
        """
        cutting = {"every": every, "change": change, "tile": tile, "overlap": overlap}
        report = add_source(
            self.workspace,
            source_at(source),
            split=split,
            labels=labels,
            empty_is_done=empty_is_done,
            dry_run=dry_run,
            cutting=Cutting.parsed(cutting, "add with"),
            progress=self._progress,
        )
        self.workspace.columns()  # Now, so that the next command does not wait for the new rows.
        return report

    def relink(self, folder: Location) -> RelinkReport:
        """Finds missing source files below a folder by their content, whatever their names."""
        return relink(self.workspace, source_at(folder), self._progress)

    def index(self) -> None:
        """Finishes all indexing: the map, and the working set's features and pre-labels."""
        self._embed()
        self.atlas.arrange()
        self.detector.follow_classes()
        self._prelabel()

    def index_for(self, strategies: Collection[str]) -> None:
        """Indexes as much of the pool as these strategies read."""
        reads = {need for name in strategies for need in strategy_named(name).reads}
        if "embeddings" in reads:
            self._embed()
        if "places" in reads:
            self.atlas.arrange()
        if "detections" in reads and self.versions.current():
            self._prelabel(pool_only=True)

    def suggest(
        self,
        count: int | None = None,
        *,
        strategy: str | None = None,
        seed: int | None = None,
        within: Collection[int] | ImageFilter | None = None,
    ) -> list[Suggestion]:
        """Starts a round with the images to label next. Empty when none is left.

        `within` limits the choice to these image ids, or to the images that meet a filter.
        """
        if (count is not None and count < 1) or (seed is not None and seed < 0):
            raise VilodError("The number of suggestions must be 1 or more, and the seed 0 or more.")
        if not self.workspace.columns().in_split("pool").any():
            raise VilodError("The project's pool has no images yet. Add some with `vilod add`.")
        strategy = self.suggestions.resolve(strategy)
        self.index_for([strategy])
        if isinstance(within, ImageFilter):
            if self.versions.current():
                self._prelabel(pool_only=True)
            within = self.browsing.ids(within)
        return self.suggestions.renew(count, strategy, seed, within)

    def train(self, *, watch: Watch | None = None, **options: object) -> ModelVersion:
        """Trains the next model version on the pool's done images, and puts it to use.

        The options are the fields of `TrainOptions`.
        """
        return training.train(self.library, self.versions, TrainOptions.of(options), watch)

    def resume_training(self, *, watch: Watch | None = None) -> ModelVersion:
        """Goes on with a full detector's training that was cancelled or killed."""
        return training.train(self.library, self.versions, self.learners.to_resume(), watch)

    def find(self, *words: str, **options: object) -> SearchState:
        """Finds objects in the images that are still to be labelled, and proposes their classes.

        The options are the fields of `Search`. Without words, examples decide the classes.
        """
        self.searching.ask(Search.of(words, options))
        while self.searching.find_some():
            pass
        state = self.searching.state()
        if state.problem:
            raise VilodError(state.problem)
        self.classing.update()
        return state

    def label_found(self) -> ObjectLabels:
        """Makes model labels of what `find` found. Earlier ones stay, as it passed those by."""
        self.rest.require_no_run()
        return label_objects(self.workspace, self.objects)

    def autolabel(self, *words: str, **options: object) -> ObjectLabels:
        """`find` and `label_found`, in place of the model labels of earlier searches."""
        self.rest.require_no_run()
        if self.rest.stands():
            self.searching.rehearse(Search.of(words, options))
            self.rest.undo()
        self.find(*words, **options)
        return self.label_found()

    def advance_campaigns(self) -> None:
        """Trains, detects and makes tasks, until each open campaign waits for answers or ends."""
        while self.campaigns.advance_some(self.train):
            pass

    def cancel_training(self) -> None:
        """Stops the training that a server's worker is doing. The model in use stays."""
        training.cancel(self.library, self.background)

    def training_report(self) -> TrainingReport:
        """The learning curve, the confusion matrix, and whether more labeling still helps."""
        return read_report(self.library)

    def baselines(self, source: Location | None = None) -> list[Baseline]:
        """The learning curves of another project or a simulation; by default, of its own ones."""
        if source is None:
            return own_baselines(self.folder)
        return baselines_in(absolute(source), self.workspace.fence())

    def review_prelabels(self) -> Collected:
        """Runs the model on the pool, and makes objects of its pre-labels."""
        if self.versions.current():
            self._prelabel(pool_only=True)
        return self.review.collect()

    def review_objects(self, wanted: ObjectQuery | None = None) -> ObjectPage:
        """A page of objects, with the open ones decided by all verdicts so far."""
        self.classing.update()
        return self.review.page(wanted)

    def predict(
        self,
        source: Location,
        out: Location,
        *,
        min_score: float | None = None,
        every: float = 0,
        draw: Location | None = None,
    ) -> PredictReport:
        """Writes the detections in a folder's images, an image or a video as a COCO file.

        A video gives a frame `every` so many seconds. `draw` is a folder for pictures with boxes.
        """
        drawn = None if draw is None else absolute(draw)
        return predict_source(
            self.library, self.versions, source_at(source), absolute(out), min_score, every, drawn
        )

    def export(
        self,
        format: str,
        out: Location,
        *,
        link: bool = False,
        model_labels: bool = False,
        index: bool = True,
        tiles: bool = False,
    ) -> ExportReport:
        """Writes the done images and their labels as a data set: a folder, or a `.zip`.

        `model_labels` adds the pool's images that a model has labelled or pre-labelled.
        Without `index`, it takes the pre-labels that there are, and runs no model.
        """
        if model_labels and index and self.versions.current():
            while self.prelabels.label_some():
                pass
        return export_dataset(
            self.workspace,
            format,
            self.workspace.fence().require(absolute(out)),
            link=link,
            model_labels=model_labels,
            tiles=tiles,
            progress=self._progress,
        )

    def export_model(self, out: Location, version: int | None = None) -> ModelExport:
        """Writes a version, by default the one in use, as ONNX with an example that runs it."""
        return export_model(self.library, self.versions, absolute(out), version)

    def backup(self, out: Location, *, images: bool = False) -> backups.BackupReport:
        """Writes the project as one zip. `images` includes those outside its folder."""
        return backups.back_up(
            self.workspace, absolute(out), images=images, progress=self._progress
        )

    def move(self) -> MoveReport:
        """Moves the tables to the PostgreSQL that `VILOD_DATABASE_URL` names. Files stay."""
        return move_project(self.workspace, self._progress)

    def people(self, name: str | None = None) -> list[Person]:
        """Each person's throughput and agreement, or this one's."""
        return read_people(self.workspace, name)

    def history(
        self, *, author: str | None = None, image_id: int | None = None, before: float | None = None
    ) -> History:
        """Who did what to which image, the latest first, a page at a time."""
        return read_history(self.workspace, author, image_id, before)

    def fork(
        self,
        folder: Location,
        *,
        name: str | None = None,
        strategy: str | None = None,
        labels: bool = True,
    ) -> Project:
        """Makes and opens a project of the same images, whose labels and models are its own.

        Without `labels` its pool is unlabeled. Validation and test labels always go along.
        """
        if strategy is not None:
            strategy_named(strategy)
        fork_into(self.workspace, absolute(folder), name, labels)
        fork = Project(folder, author=self.workspace.author, progress=self._progress)
        if strategy is not None:
            fork.configure(strategy=strategy)
        return fork

    def image(self, image_id: int) -> SeenImage:
        """An image's file, thumbnail and features."""
        with self.workspace.db.read() as session:
            return self.library.see(self.workspace.image(session, image_id))

    def _embed(self) -> None:
        self.library.forgive()
        while self.atlas.embed_some():
            pass

    def _prelabel(self, pool_only: bool = False) -> None:
        while self.prelabels.rescore_some():
            pass
        while self.prelabels.index_some(pool_only):
            pass
