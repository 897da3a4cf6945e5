"""Asking the worker for work, so that nobody has to wait for it."""

from collections.abc import Sequence

from sqlalchemy import select

from vilod.jobs.queue import BACKGROUND, Queue
from vilod.jobs.worker import URGENT
from vilod.project.workspace import Workspace
from vilod.store.schema import CampaignRow

PRIORITIES = {
    "prelabel": URGENT,
    "like": URGENT,
    "answer": URGENT,
    "object-map": 75,
    "preview": 90,
    "time": 80,
    "detector": 80,
    "ship": 80,
    "round": 70,
    "stock": 70,
    "classify": 65,
    "trial": 62,
    "train": 60,
    "campaign": 50,
    "rest": 45,
    "audit": 45,
    "suggest": 40,
    "find": 35,
    "cutouts": 35,
    "arrange": 30,
    "place": 30,
    "compare": 25,
    "embed": BACKGROUND,
    "rescore": 10,
    "index": 10,
    "semi": 5,
}


class Background:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.queue = Queue(workspace.db, workspace.id)

    def submit(self, kind: str, **arguments: object) -> None:
        self.queue.submit(kind, PRIORITIES[kind], arguments)

    def catch_up(self) -> None:
        """Queues whatever may be left to do, failed work included."""
        self.queue.forget_failures()
        self.classes_changed()
        self.queue.cancel("semi")  # It may rest on images or a model version that have changed.
        for kind in ("embed", "train", "suggest", "rescore", "index", "find", "classify", "semi"):
            self.submit(kind)
        self.campaigns_changed()

    def labels_changed(self) -> None:
        self.retrain()
        self.submit("suggest")
        self.submit("classify")
        self.campaigns_changed()

    def campaigns_changed(self) -> None:
        with self._workspace.db.read() as session:
            running = session.scalar(select(CampaignRow.id).filter_by(state="open").limit(1))
        if running:
            self.submit("campaign")

    def classes_changed(self) -> None:
        self.submit("detector")

    def objects_changed(self) -> None:
        self.submit("classify")
        self.retrain()

    def retrain(self) -> None:
        """New labels should show within seconds, so the semi-supervised step gives way."""
        self.queue.cancel("semi")
        self.submit("train")

    def prelabel(self, image_ids: Sequence[int]) -> None:
        """Puts these images, the open one first, ahead of all other work."""
        # Under each person's own key, so that no request takes the place of another's.
        self.submit("prelabel", **{f"for_{self._workspace.author_id}": list(image_ids)})

    def pause(self, paused: bool) -> None:
        """Stops or resumes indexing. Pre-labels, training and suggestions go on."""
        with self._workspace.db.write() as session:
            self._workspace.row(session).paused = paused
        # It has no slices to stop between, so it begins again later.
        if paused and self.queue.cancel("semi"):
            self.submit("semi")
