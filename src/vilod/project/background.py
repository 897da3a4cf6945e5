"""Asking the worker for work, so that nobody has to wait for it."""

from collections.abc import Sequence

from sqlalchemy import select

from vilod.jobs.queue import BACKGROUND, GIVES_WAY, OUSTING, Queue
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
    "train": OUSTING,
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
    "semi": GIVES_WAY,
}


class Background:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.queue = Queue(workspace.db, workspace.id)

    def submit(self, kind: str, **arguments: object) -> None:
        self.queue.submit(kind, PRIORITIES[kind], arguments)

    def hurry(self, kind: str, **arguments: object) -> None:
        """Queues a job that runs in the middle of any other."""
        self.queue.submit(kind, URGENT, arguments)

    def take_turns(self, kind: str) -> None:
        """Queues a job that from now on shares its time with stage two."""
        self.queue.submit(kind, PRIORITIES["index"], {})

    def catch_up(self) -> None:
        """Queues whatever may be left to do, failed work included."""
        self.queue.forget_failures()
        self._submit_all(
            "detector", "embed", "train", "suggest", "rescore", "index", "find", "classify", "semi",
            campaigns=True,
        )  # fmt: skip

    def images_expected(self) -> None:
        """While a project's first images are read, the worker gets ready to map them."""
        if not len(self._workspace.columns()):
            self.submit("embed", expected=True)

    def labels_changed(self) -> None:
        self._submit_all("train", "suggest", "classify", campaigns=True)

    def campaigns_changed(self) -> None:
        self._submit_all(campaigns=True)

    def classes_changed(self) -> None:
        self.submit("detector")

    def objects_changed(self) -> None:
        self._submit_all("classify", "train")

    def prelabel(self, image_ids: Sequence[int]) -> None:
        """Puts these images, the open one first, ahead of all other work."""
        # Under each person's own key, so that no request takes the place of another's.
        self.submit("prelabel", **{f"for_{self._workspace.author_id}": list(image_ids)})

    def pause(self, paused: bool) -> None:
        """Stops or resumes indexing. Pre-labels, training and suggestions go on."""
        self.queue.pause(paused)

    def _submit_all(self, *kinds: str, campaigns: bool = False) -> None:
        """In one transaction, as a person may be waiting for each sync of the disk."""
        with self._workspace.db.write() as session:
            if campaigns and session.scalar(select(CampaignRow.id).filter_by(state="open")):
                kinds += ("campaign",)
            for kind in kinds:
                self.queue.add(session, kind, PRIORITIES[kind], {})
