"""Choosing the batch of images for the next round."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import safetensors.numpy
from sqlalchemy import select

from vilod.core.arrays import Floats, Ints
from vilod.core.errors import VilodError
from vilod.core.vocabulary import OPEN
from vilod.project.choosing.candidates import MAX_WEIGHED, Candidates, Ids, read_candidates
from vilod.project.library import Library
from vilod.project.records import StrategyInfo, Suggestion, Utility
from vilod.select import random
from vilod.select.base import Labelled, Pool
from vilod.select.registry import strategy_named, strategy_names
from vilod.store.cache import pack
from vilod.store.schema import ChoiceRow, ImageRow, SuggestionRow

COLD_START = "kmeans"


class Suggestions:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._workspace = library.workspace

    def current(self) -> list[Suggestion]:
        """This round's batch, finished images included."""
        with self._workspace.db.read() as session:
            batch = select(SuggestionRow, ImageRow).join(ImageRow).where(self._library.learnable())
            batch = batch.where(SuggestionRow.round == self._workspace.row(session).round)
            batch = batch.where(~ImageRow.vouched)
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

    def strategies(self) -> list[StrategyInfo]:
        """Those that can be loaded. Asking for another by name tells what is wrong with it."""
        listed = []
        for name in strategy_names():
            with suppress(VilodError):
                found = strategy_named(name)
                listed.append(
                    StrategyInfo(name=name, summary=found.summary, needs_model=found.needs_model)
                )
        return listed

    def utility(self) -> Utility | None:
        """How much this round's strategy wanted each image that it weighed."""
        if (last := self._last()) is None:
            return None
        arrays = safetensors.numpy.load(last.utility)
        values = arrays["values"].astype(float).round(3).tolist()
        return Utility(strategy=last.strategy, id=arrays["ids"].tolist(), value=values)

    def resolve(self, strategy: str | None) -> str:
        """Checks a strategy's name. Until there is a model, a setting that needs one waits."""
        name = strategy or self._workspace.settings().strategy
        with self._workspace.db.read() as session:
            trained = self._workspace.row(session).model_version is not None
        if trained >= strategy_named(name).needs_model:
            return name
        if strategy:
            raise VilodError(f"The strategy {name} needs a model. Train one first.")
        return COLD_START

    def renew(
        self,
        count: int | None,
        strategy: str | None,
        seed: int | None,
        within: Ids | None = None,
    ) -> list[Suggestion]:
        """Starts a round with a batch from what is indexed so far."""
        settings, name = self._workspace.settings(), self.resolve(strategy)
        if count is None:
            thesis = settings.clusters * settings.per_cluster
            count = thesis if name == "kmeans" else settings.batch_size
        columns = self._workspace.columns()
        done = int(np.count_nonzero(columns.learnable & columns.in_state("done")))
        seeds = [settings.seed if seed is None else seed, done]
        candidates = read_candidates(self._library, seeds, within, (), count)
        if not candidates.ids:
            return []
        count = min(count, len(candidates.open_ids))
        fair = self._fair(count) if within is None else 0
        chosen, utility = _choose(candidates, name, count, fair, seeds, whole=within is None)
        choice = ChoiceRow(
            project_id=self._workspace.id,
            strategy=name,
            within=None if within is None else _remembered(within, candidates),
            utility=_packed(candidates.ids, utility),
        )
        with self._workspace.db.write() as session:
            project = self._workspace.row(session)
            project.round += 1
            for row in chosen:
                row.round = project.round
            session.add_all(chosen)
            session.merge(choice)
            self._workspace.touch(session, "suggestions")
        return self.current()

    def top_up(self, count: int) -> None:
        """Adds images to this round, by its strategy. A lasso that is used up no longer binds."""
        scope = self._scope()
        if scope is None or not self._extend(count, 0, scope):
            self._extend(count, self._fair(count), None)

    def replace_skipped(self) -> None:
        """Adds an image to this round for each skipped one, chosen the way that one was."""
        with self._workspace.db.read() as session:
            query = select(SuggestionRow).filter_by(round=self._workspace.row(session).round)
            query = query.filter_by(replaced=False).join(ImageRow)
            query = query.filter_by(state="skipped")
            skipped = session.scalars(query).all()
        if skipped:
            self._extend(len(skipped), sum(row.random for row in skipped), self._scope(), skipped)

    def _extend(
        self, count: int, fair: int, scope: set[int] | None, replacing: Sequence[SuggestionRow] = ()
    ) -> bool:
        """Whether any image joined the round."""
        last = self._last()
        with self._workspace.db.read() as session:
            this_round = self._workspace.row(session).round
        batch = {suggestion.id for suggestion in self.current()}
        seeds = [self._workspace.settings().seed, this_round, len(batch)]
        name = last.strategy if last else self.resolve(None)
        candidates = read_candidates(self._library, seeds, scope, batch, count)
        chosen, _ = _choose(candidates, name, count, fair, seeds, whole=scope is None)
        with self._workspace.db.write() as session:
            for row in replacing:
                session.get_one(SuggestionRow, row.id).replaced = True
            for row in chosen:
                row.round = this_round
            session.add_all(chosen)
            if chosen or replacing:
                self._workspace.touch(session, "suggestions")
        return bool(chosen)

    def _fair(self, count: int) -> int:
        return int(count * self._workspace.settings().random_share + 1e-9)

    def _scope(self) -> set[int] | None:
        last = self._last()
        return set(last.within) if last and last.within is not None else None

    def _last(self) -> ChoiceRow | None:
        with self._workspace.db.read() as session:
            return session.get(ChoiceRow, self._workspace.id)


def _choose(
    candidates: Candidates, name: str, count: int, fair: int, seeds: Sequence[int], whole: bool
) -> tuple[list[SuggestionRow], Floats]:
    """A batch with `fair` images drawn at random, listed last, and the strategy's utility.

    Only a draw from the `whole` pool is marked as a fair sample.
    """
    rng = np.random.default_rng(seeds)
    # The random share is drawn first, so that no strategy has had its pick of the pool.
    drawn = rng.permutation(candidates.open_ids)[: count if name == "random" else fair].tolist()
    picks = dict.fromkeys(drawn, ("random", random.REASON))
    ids, utility = np.array(candidates.ids, int), np.full(len(candidates.ids), np.nan)
    # Where a strategy runs out of indexed images, one that needs less fills the batch.
    for turn, each in enumerate((name, "exploration", "random")):
        taken = np.isin(ids, list(picks))
        left = np.flatnonzero(~taken)
        if len(left) and (turn == 0 or len(picks) < count):
            pool = _with_taken(candidates.pool, np.flatnonzero(taken))[left]
            choice = strategy_named(each).choose(pool, max(count - len(picks), 1), rng)
            for pick in choice.picks[: count - len(picks)]:
                picks[int(ids[left[pick.index]])] = each, pick.reason
            if turn == 0:
                utility[left] = choice.utility
    rows = [
        SuggestionRow(image_id=key, strategy=by, reason=reason, random=whole and by == "random")
        for key, (by, reason) in picks.items()
    ]
    return sorted(rows, key=lambda row: row.random), utility


def _remembered(within: Ids, candidates: Candidates) -> list[int]:
    """What further images of the round come from. A draw stands for a very large lasso."""
    return sorted({int(key) for key in within}) if len(within) <= MAX_WEIGHED else candidates.ids


def _with_taken(pool: Pool, rows: Ints) -> Pool:
    taken = pool[rows]
    embeddings = taken.embeddings[taken.embedded]
    counts = np.full((len(embeddings), len(pool.classes)), np.nan)
    earlier = pool.labelled
    labelled = Labelled(
        np.vstack([earlier.embeddings, embeddings]), np.vstack([earlier.counts, counts])
    )
    return replace(pool, labelled=labelled)


def _packed(ids: Sequence[int], utility: Floats) -> bytes:
    """Ranks from 0 to 1, which compare across strategies and which no outlier can flatten."""
    known = ~np.isnan(utility)
    ordered = np.sort(utility[known])
    ranks = np.searchsorted(ordered, utility[known], "right") / max(len(ordered), 1)
    return pack({"ids": np.array(ids, np.int32)[known], "values": ranks.astype(np.float16)})
