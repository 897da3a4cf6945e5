"""The parts of a project, and what each is made from."""

from functools import cached_property

from vilod.core.progress import Progress
from vilod.project.assuring.audit import Audit
from vilod.project.assuring.rest import Rest
from vilod.project.background import Background
from vilod.project.bulk import Bulk
from vilod.project.campaigns.campaigns import Campaigns
from vilod.project.campaigns.crowd import Crowd
from vilod.project.choosing.rounds import Rounds
from vilod.project.choosing.suggestions import Suggestions
from vilod.project.class_list import Classes
from vilod.project.data.health import Health
from vilod.project.finding.classing import Classing
from vilod.project.finding.cutouts import Cutouts
from vilod.project.finding.example_images import ExampleImages
from vilod.project.finding.finders import Finders
from vilod.project.finding.previews import Previews
from vilod.project.finding.searching import Searching
from vilod.project.labels import Labels
from vilod.project.learning.confidence import Certainty
from vilod.project.learning.learners import Learners
from vilod.project.learning.own_detector import Detectors
from vilod.project.learning.prelabels import Prelabels
from vilod.project.learning.versions import Versions
from vilod.project.library import Library
from vilod.project.mapping.arranging import Arranger
from vilod.project.mapping.atlas import Atlas
from vilod.project.mapping.browsing import Browsing
from vilod.project.reviewing.finishing import Finishing
from vilod.project.reviewing.lookalikes import Likeness
from vilod.project.reviewing.object_map import ObjectAtlas
from vilod.project.reviewing.objects import Objects
from vilod.project.reviewing.review import Review
from vilod.project.reviewing.verdicts import Verdicts
from vilod.project.serving.serving import Serving
from vilod.project.sweep import Sweep
from vilod.project.together.leases import Leases
from vilod.project.together.sign_off import SignOff
from vilod.project.transfer.imports import Imports
from vilod.project.widget.widgets import Widgets
from vilod.project.workspace import Workspace


class Parts:
    """Each is made when it is first used, so that acting as another person costs nothing."""

    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self.workspace = workspace
        self._progress = progress

    @cached_property
    def library(self) -> Library:
        return Library(self.workspace, self._progress)

    @cached_property
    def classes(self) -> Classes:
        return Classes(self.workspace)

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.workspace)

    @cached_property
    def confidence(self) -> Certainty:
        return Certainty(self.library)

    @cached_property
    def cutouts(self) -> Cutouts:
        return Cutouts(self.library)

    @cached_property
    def versions(self) -> Versions:
        return Versions(self.workspace)

    @cached_property
    def detector(self) -> Detectors:
        return Detectors(self.library, self.versions)

    @cached_property
    def atlas(self) -> Atlas:
        return Atlas(self.library)

    @cached_property
    def arranger(self) -> Arranger:
        return Arranger(self.library)

    @cached_property
    def browsing(self) -> Browsing:
        return Browsing(self.workspace)

    @cached_property
    def imports(self) -> Imports:
        return Imports(self.workspace, self._progress)

    @cached_property
    def bulk(self) -> Bulk:
        return Bulk(self.workspace)

    @cached_property
    def sweep(self) -> Sweep:
        return Sweep(self.workspace)

    @cached_property
    def prelabels(self) -> Prelabels:
        return Prelabels(self.library, self.versions)

    @cached_property
    def objects(self) -> Objects:
        return Objects(self.library)

    @cached_property
    def verdicts(self) -> Verdicts:
        return Verdicts(self.workspace, self.objects)

    @cached_property
    def finishing(self) -> Finishing:
        return Finishing(self.workspace, self.objects)

    @cached_property
    def review(self) -> Review:
        return Review(self.workspace, self.objects, self.finishing)

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(self.library, self.objects, self.cutouts)

    @cached_property
    def _finders(self) -> Finders:
        return Finders(self.library)

    @cached_property
    def searching(self) -> Searching:
        return Searching(self.library, self.objects, self._finders)

    @cached_property
    def previews(self) -> Previews:
        return Previews(self.library, self.objects, self._finders)

    @cached_property
    def examples(self) -> ExampleImages:
        return ExampleImages(self.workspace)

    @cached_property
    def classing(self) -> Classing:
        return Classing(self.library, self.objects, self.cutouts)

    @cached_property
    def object_atlas(self) -> ObjectAtlas:
        return ObjectAtlas(self.library, self.objects, self.classing)

    @cached_property
    def suggestions(self) -> Suggestions:
        return Suggestions(self.library)

    @cached_property
    def leases(self) -> Leases:
        return Leases(self.library)

    @cached_property
    def sign_off(self) -> SignOff:
        return SignOff(self.workspace)

    @cached_property
    def rounds(self) -> Rounds:
        return Rounds(self.workspace, self.labels, self.suggestions)

    @cached_property
    def rest(self) -> Rest:
        return Rest(self.library, self.versions, self.prelabels)

    @cached_property
    def audit(self) -> Audit:
        return Audit(self.library, self.versions, self.prelabels)

    @cached_property
    def campaigns(self) -> Campaigns:
        return Campaigns(self.library, self.versions, self.prelabels)

    @cached_property
    def crowd(self) -> Crowd:
        return Crowd(self.library)

    @cached_property
    def widgets(self) -> Widgets:
        return Widgets(self.workspace, self.crowd)

    @cached_property
    def serving(self) -> Serving:
        return Serving(self.library, self.versions)

    @cached_property
    def background(self) -> Background:
        return Background(self.workspace)

    @cached_property
    def learners(self) -> Learners:
        return Learners(self.library, self.background)

    @cached_property
    def health(self) -> Health:
        return Health(self.workspace, self._progress)
