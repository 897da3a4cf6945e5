"""The fourth set: images that the endpoint was sent, and that the model could learn from."""

import shutil
import time

import numpy as np
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from vilod.core.arrays import Floats
from vilod.core.vocabulary import OPEN, KeptFor
from vilod.disk.replacing import replacing
from vilod.media.decoding import opened
from vilod.project.background import Background
from vilod.project.data.removing import remove_images, worked_on
from vilod.project.embeddings import read_embeddings
from vilod.project.history import MODEL_KIND, chunks
from vilod.project.library import Library
from vilod.project.seen import Passing
from vilod.project.serving.records import KeptImages, ServingSettings
from vilod.project.turns import in_turns
from vilod.select.newcomers import is_uncertain, novelty_limit
from vilod.store.schema import ChangeRow, ImageRow, PointRow

FOLDER = "kept"
HELD_OUT_EVERY = 5
"""So that new versions are tried on the kind of image that the endpoint really gets."""
COMPARED = 10_000
"""Of the images that people added, an arrival is compared with this many, drawn at random."""
IS_KEPT = ImageRow.kept.is_not(None)


class Keeping:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._workspace = library.workspace
        self._embeddings: dict[int, Floats] = {}
        self._limit: tuple[list[int], float] | None = None

    def summary(self) -> KeptImages:
        query = select(ImageRow.id, ImageRow.kept, ImageRow.state, ImageRow.split)
        with self._workspace.db.read() as session:
            parts = (query.where(ImageRow.id.in_(ids)) for ids in chunks(self._ids()))
            rows = sorted((row for part in parts for row in session.execute(part)), reverse=True)
        return KeptImages(
            total=len(rows),
            uncertain=sum(row.kept == "uncertain" for row in rows),
            novel=sum(row.kept == "novel" for row in rows),
            done=sum(row.state == "done" for row in rows),
            waiting=[row.id for row in rows if row.state in OPEN and row.split == "pool"],
            held_out_waiting=[row.id for row in rows if row.state in OPEN and row.split == "val"],
        )

    def consider(self, image: Passing, scores: Floats, settings: ServingSettings) -> KeptFor | None:
        """Adds the image to the project if it is worth a label, is no copy, and there is room."""
        from vilod.learn.groups import NEAR_DUPLICATE

        with self._workspace.db.read() as session:
            if not (settings.keep and self._has_room(session, image, settings.quota)):
                return None
        nearest, limit = self._likeness(image.embedding(), NEAR_DUPLICATE[0])
        unsure = is_uncertain(
            scores, self._workspace.settings().min_score, settings.uncertain_below
        )
        if nearest >= NEAR_DUPLICATE[0] or not (unsure or nearest < limit):
            return None
        reason: KeptFor = "novel" if nearest < limit else "uncertain"
        return reason if self._add(image, reason, settings.quota) else None

    def discard(self) -> int:
        """Deletes the kept images that are skipped, or that nobody has worked on. Counts them."""
        touched = exists().where(ChangeRow.image_id == ImageRow.id, ChangeRow.kind != MODEL_KIND)
        unwanted = IS_KEPT & ((ImageRow.state == "skipped") | ~touched)
        count = 0
        for batch in in_turns(self._ids(), "Deleting", self._library.progress):
            with self._workspace.db.write() as session:
                spared = worked_on(session, batch)
                query = select(ImageRow.id, ImageRow.uri).where(unwanted, ImageRow.id.in_(batch))
                gone = {key: uri for key, uri in session.execute(query) if key not in spared}
                if gone:
                    remove_images(self._workspace, session, list(gone))
            for file in map(self._workspace.path, gone.values()):
                if file.is_relative_to(self._workspace.folder / FOLDER):  # A fork's may not be.
                    file.unlink(missing_ok=True)
            count += len(gone)
        return count

    def _likeness(self, embedding: Floats, copy: float) -> tuple[float, float]:
        """To the nearest image of the project, and the likeness under which an image is novel."""
        columns = self._workspace.columns()
        added = columns.id[columns.first(columns.embedded & ~columns.kept, COMPARED)].tolist()
        ids = added + columns.id[columns.embedded & columns.kept].tolist()
        if missing := [key for key in ids if key not in self._embeddings]:
            with self._workspace.db.read() as session:
                found = np.nan_to_num(read_embeddings(session, missing))
            self._embeddings.update(zip(missing, found, strict=True))
        known = np.array([self._embeddings[key] for key in ids]).reshape(-1, len(embedding))
        if self._limit is None or self._limit[0] != added:
            self._limit = added, novelty_limit(known[: len(added)], copy)
        return float((known @ embedding).max(initial=-1)), self._limit[1]

    def _add(self, image: Passing, reason: KeptFor, quota: int) -> bool:
        with opened(image.file.path, image.file.digest) as found:
            kind = str(found.image.format).lower()
        suffix = {"jpeg": "jpg", "mpo": "jpg", "jpeg2000": "jp2", "heif": "heic"}.get(kind, kind)
        name = f"{FOLDER}/{time.strftime('%Y-%m-%d')}/{image.file.digest[:16]}.{suffix}"
        file = self._workspace.folder / name
        point = {"embedding": image.embedding().tobytes(), "sharpness": image.sharpness()}
        with self._workspace.db.write() as session:
            if not self._has_room(session, image, quota):
                return False
            with replacing(file) as partial:
                shutil.copyfile(image.file.path, partial)
            columns = self._workspace.columns()
            held_out = (columns.kept & columns.in_split("val")).sum()
            due = (columns.kept.sum() + 1) // HELD_OUT_EVERY
            row = ImageRow(
                project_id=self._workspace.id,
                uri=self._workspace.uri(file),
                name=name,
                digest=image.file.digest,
                file_size=file.stat().st_size,
                modified_ns=file.stat().st_mtime_ns,
                width=image.file.width,
                height=image.file.height,
                split="val" if held_out < due else "pool",
                kept=reason,
            )
            session.add(row)
            session.flush()
            session.add(PointRow(image_id=row.id, **point))
            self._workspace.touch(session, "labels")
        image.stay()
        for job in ("place", "index"):
            Background(self._workspace).submit(job)
        return True

    def _ids(self) -> list[int]:
        columns = self._workspace.columns()
        return columns.id[columns.kept].tolist()

    def _has_room(self, session: Session, image: Passing, quota: int) -> bool:
        known = session.scalar(select(ImageRow.id).filter_by(digest=image.file.digest).limit(1))
        return known is None and len(self._ids()) < quota
