"""One strategy with one seed, round by round, in a project of its own."""

import shutil
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from vilod.core.progress import Progress
from vilod.disk.replacing import replacing
from vilod.project.forking import fork
from vilod.project.project import Project
from vilod.project.simulation_records import Run, Step
from vilod.simulation.plan import Plan
from vilod.simulation.stand_in import StandIn
from vilod.store.database import FILE_NAME


def go_on(
    run: Run, totals: Sequence[int], plan: Plan, person: StandIn, folder: Path, progress: Progress
) -> Iterator[None]:
    """Adds the missing steps to `run`, and yields after each, for the caller to save it.

    Each round starts from a copy of the database as the round before left it, so an interrupted
    run ends as an undisturbed one would.
    """
    for total in totals[len(run.steps) :]:
        before, after = (folder / f"after-{len(run.steps) + n}.db" for n in (0, 1))
        for stale in folder.glob(f"{FILE_NAME}*"):
            stale.unlink()
        if run.steps:
            shutil.copyfile(before, folder / FILE_NAME)
        else:
            fork(person.truth.workspace, folder, pool_labels=False)
        with Project(folder, progress=progress) as project:
            project.configure(**plan.settings | {"seed": run.seed, "strategy": run.strategy})
            step = _round(project, person, plan, total, run.steps[-1] if run.steps else None)
            with replacing(after) as partial:
                project.workspace.db.snapshot(partial)
        run.steps.append(step)
        yield
        before.unlink(missing_ok=True)


def _round(project: Project, person: StandIn, plan: Plan, total: int, last: Step | None) -> Step:
    began, strategy = time.perf_counter(), None if last else plan.start_strategy
    batch = project.suggest(total - (last.images if last else 0), strategy=strategy)
    waited, image_ids = time.perf_counter() - began, [suggestion.id for suggestion in batch]
    effort = person.effort(project, image_ids)
    person.label(project, image_ids)

    cards, names = project.labels.cards(image_ids), {c.id: c.name for c in project.classes.all()}
    shown = [[names[box.class_id] for box in card.boxes if not box.ignore] for card in cards]
    boxes = sum(map(len, shown)) + (last.boxes if last else 0)
    holding = Counter(last.holding if last else dict.fromkeys(names.values(), 0))
    holding.update(name for image in shown for name in set(image))
    began = time.perf_counter()
    model = project.train(semi_supervised=plan.semi_supervised) if boxes else None
    waited += time.perf_counter() - began
    mean, mean50 = person.score(project)
    return Step(
        images=len(cards) + (last.images if last else 0),
        boxes=boxes,
        seconds=effort.seconds + (last.seconds if last else 0),
        empty=shown.count([]) + (last.empty if last else 0),
        holding=holding,
        map=mean,
        map50=mean50,
        estimate=model.quality.metrics.map50 if model and model.quality else None,
        method=model.method if model else None,
        waited=waited,
        picked=[card.name for card in cards],
    )
