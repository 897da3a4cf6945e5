"""Choosing the batch of images for the next round."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import Row, select

from vilod.core.errors import VilodError
from vilod.project.arranging import decode_embeddings
from vilod.project.library import Library
from vilod.project.records import Suggestion
from vilod.select import STRATEGIES
from vilod.select.base import Pool
from vilod.store.schema import ImageRow, PointRow, PredictionRow, SuggestionRow

OPEN = ("unlabeled", "draft")
Candidate = Row[*tuple[Any, ...]]
RANDOM_SHARE = 10
"""One suggestion in this many is drawn at random."""


class Suggestions:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._workspace = library.workspace

    def current(self) -> list[Suggestion]:
        """This round's batch, finished images included."""
        with self._workspace.db.read() as session:
            batch = select(SuggestionRow, ImageRow).join(ImageRow).where(self._library.learnable())
            batch = batch.where(SuggestionRow.round == self._workspace.row(session).round)
            return [
                Suggestion(
                    id=image.id,
                    path=str(self._workspace.path(image.uri)),
                    reason=row.reason,
                    strategy=row.strategy,
                    random=row.random,
                    state=image.state,
                )
                for row, image in session.execute(batch.order_by(SuggestionRow.id))
            ]

    def waiting(self) -> list[int]:
        return [suggestion.id for suggestion in self.current() if suggestion.state in OPEN]

    def resolve(self, strategy: str | None) -> str:
        """Checks a strategy's name. The default depends on whether there is a model."""
        with self._workspace.db.read() as session:
            trained = self._workspace.row(session).model_version is not None
        if strategy is None:
            return "least-confidence" if trained else "kmeans"
        if strategy not in STRATEGIES:
            names = ", ".join(STRATEGIES)
            raise VilodError(f"There is no strategy “{strategy}”. Choose from: {names}.")
        if strategy == "least-confidence" and not trained:
            raise VilodError("The strategy least-confidence needs a model. Train one first.")
        return strategy

    def renew(
        self, count: int | None, strategy: str | None, seed: int | None, new_round: bool = True
    ) -> list[Suggestion]:
        """Chooses a batch from what is indexed so far, for a new round or for this one."""
        settings = self._workspace.settings()
        count = settings.batch_size if count is None else count
        strategy = self.resolve(strategy)
        candidates, labelled = self._candidates()
        if not candidates:
            return []
        rng = np.random.default_rng([settings.seed if seed is None else seed, len(labelled)])
        # The random share is drawn first, so that it is a sample of the whole pool.
        plan = [("random", count // RANDOM_SHARE), (strategy, count - count // RANDOM_SHARE)]
        chosen = _choose(candidates, labelled, plan, rng)
        with self._workspace.db.write() as session:
            project = self._workspace.row(session)
            project.round += new_round
            for row in chosen:
                row.round = project.round
            session.add_all(chosen)
            self._workspace.touch(session, "suggestions")
        return self.current()

    def replace_skipped(self) -> None:
        """Adds an image to this round for each skipped one, chosen the way that one was."""
        with self._workspace.db.read() as session:
            this_round = self._workspace.row(session).round
            query = select(SuggestionRow, ImageRow).filter_by(round=this_round).join(ImageRow)
            batch = session.execute(query.filter_by(project_id=self._workspace.id)).all()
        skipped = [row for row, image in batch if image.state == "skipped" and not row.replaced]
        if not skipped:
            return
        candidates, labelled = self._candidates()
        taken = {image.digest for _, image in batch}
        covered = [*labelled, *(row for row in candidates if row.digest in taken)]
        candidates = [row for row in candidates if row.digest not in taken]
        rng = np.random.default_rng([self._workspace.settings().seed, this_round, len(batch)])
        wanted = Counter(row.strategy for row in skipped)
        plan = [("random", wanted.pop("random", 0)), *wanted.items()]
        chosen = _choose(candidates, covered, plan, rng) if candidates else []
        with self._workspace.db.write() as session:
            for row in skipped:
                session.get_one(SuggestionRow, row.id).replaced = True
            for row in chosen:
                row.round = this_round
            session.add_all(chosen)
            self._workspace.touch(session, "suggestions")

    def _candidates(self) -> tuple[list[Candidate], list[Candidate]]:
        """The open images, one of each set of copies, and the done ones."""
        query = select(ImageRow.id, ImageRow.digest, ImageRow.state, PointRow.embedding)
        query = query.add_columns(PredictionRow.confidence).select_from(ImageRow)
        query = query.outerjoin(PointRow).outerjoin(PredictionRow).where(self._library.learnable())
        with self._workspace.db.read() as session:
            rows = session.execute(query.order_by(ImageRow.digest, ImageRow.id.desc())).all()
        settled = {row.digest for row in rows if row.state not in OPEN}
        distinct = {row.digest: row for row in rows if row.digest not in settled}
        return list(distinct.values()), [row for row in rows if row.state == "done"]


def _choose(
    candidates: Sequence[Candidate],
    labelled: Sequence[Candidate],
    plan: Sequence[tuple[str, int]],
    rng: np.random.Generator,
) -> list[SuggestionRow]:
    """So many images by each strategy in turn. The random ones are listed last."""
    pool = _pool(candidates, labelled)
    picks: dict[int, tuple[str, str]] = {}
    target = 0
    # Where a strategy runs out of indexed images, one that needs less fills the batch.
    for name, count in [*plan, ("kmeans", 0), ("random", 0)]:
        target += count
        left = np.setdiff1d(np.arange(len(candidates)), list(picks))
        if len(picks) < target and len(left):
            rest = Pool(pool.embeddings[left], pool.confidence[left], pool.labelled)
            for pick in STRATEGIES[name](rest, target - len(picks), rng):
                picks[int(left[pick.index])] = name, pick.reason
    rows = [
        SuggestionRow(
            image_id=candidates[index].id, strategy=name, reason=reason, random=name == "random"
        )
        for index, (name, reason) in picks.items()
    ]
    return sorted(rows, key=lambda row: row.random)


def _pool(candidates: Sequence[Candidate], labelled: Sequence[Candidate]) -> Pool:
    blobs = [row.embedding for row in (*candidates, *labelled)]
    known = np.array([blob is not None for blob in blobs])
    decoded = decode_embeddings([b for b in blobs if b]) if known.any() else np.empty((0, 1))
    embeddings = np.full((len(blobs), decoded.shape[1]), np.nan, np.float32)
    embeddings[known] = decoded
    split = len(candidates)
    confidence = np.array([row.confidence for row in candidates], float)
    return Pool(embeddings[:split], confidence, embeddings[split:][known[split:]])
