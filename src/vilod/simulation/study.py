"""All the runs of a simulation, kept in one folder so that it can be resumed."""

import shutil
from itertools import product
from pathlib import Path
from typing import Any
from urllib.parse import quote

from vilod.core.errors import VilodError
from vilod.core.progress import Progress, silent
from vilod.disk.locks import locked
from vilod.disk.replacing import replacing
from vilod.project.project import Project
from vilod.project.records import Record
from vilod.project.simulation_records import RESULTS, Run, Simulation
from vilod.project.workspace import Location, absolute
from vilod.select.registry import strategy_named
from vilod.simulation.curves import curves
from vilod.simulation.plan import Plan
from vilod.simulation.report import render
from vilod.simulation.run import go_on
from vilod.simulation.stand_in import StandIn, copy_labels
from vilod.store.database import FILE_NAME

REPORT, WORK = "report.html", "vilod-work"


class _Terms(Record):
    """What must be the same for runs to be compared. Strategies, seeds and rounds can grow."""

    dataset: str
    start_strategy: str | None
    semi_supervised: bool
    score_on: str | None
    settings: dict[str, Any]


def simulate(
    dataset: Location, out: Location, *, progress: Progress = silent, **plan: Any
) -> Simulation:
    """Runs what `out` does not hold yet, and writes the results there. See `Plan` for the rest.

    `dataset` is whatever `Project.add` takes, or a project's folder, which is left as it is.
    """
    source, folder, wanted = absolute(dataset).resolve(), absolute(out).resolve(), _checked(plan)
    if not source.exists():
        raise VilodError(f"{source} does not exist.")
    if folder.is_relative_to(source) and not (source / FILE_NAME).exists():
        raise VilodError(f"{folder} is inside the data set. Choose a folder outside it.")
    if folder.exists() and any(folder.iterdir()) and not (folder / WORK).exists():
        raise VilodError(f"{folder} holds other files. Choose a new or an empty folder.")
    (folder / WORK).mkdir(parents=True, exist_ok=True)
    with locked(folder / WORK / "lock", VilodError(f"Another simulation is running in {folder}.")):
        _prepare(source, folder, wanted, progress)
        with Project(folder / WORK / "labels", progress=progress) as truth:
            return _run(source, folder, wanted, StandIn(truth, wanted.score_on), progress)


def _checked(plan: dict[str, Any]) -> Plan:
    wanted = Plan.parsed(plan, "simulate with")
    for name in wanted.strategies:
        strategy_named(name)
    if wanted.start_strategy and strategy_named(wanted.start_strategy).needs_model:
        raise VilodError(f"{wanted.start_strategy} needs a model, so it can't choose the start.")
    return wanted


def _prepare(source: Path, folder: Path, plan: Plan, progress: Progress) -> None:
    """Takes the labels in, unless an earlier call has results that rest on them."""
    fixed = plan.model_dump(include=set(_Terms.model_fields))
    terms, file = _Terms(dataset=str(source), **fixed), folder / WORK / "terms.json"
    if (folder / RESULTS).exists():
        earlier = _Terms.model_validate_json(file.read_bytes())
        for (name, then), (_, now) in zip(earlier, terms, strict=True):
            if then != now:
                raise VilodError(f"{folder} was simulated with {name} {then}. Use a new folder.")
        return
    shutil.rmtree(folder / WORK / "labels", ignore_errors=True)
    copy_labels(source, folder / WORK / "labels", progress)
    _write(file, terms.model_dump_json())


def _run(source: Path, folder: Path, plan: Plan, person: StandIn, progress: Progress) -> Simulation:
    totals, runs = plan.totals(person.pool), {}
    if (folder / RESULTS).exists():
        for run in Simulation.model_validate_json((folder / RESULTS).read_bytes()).runs:
            runs[run.strategy, run.seed] = run
            sizes = [step.images for step in run.steps]
            if sizes[: len(totals)] != totals[: len(sizes)]:
                raise VilodError(f"{folder} was simulated at {sizes} labels. Use a new folder.")

    def results() -> Simulation:
        return Simulation(
            dataset=source.name,
            pool=person.pool,
            scored_on=person.split,
            held_out=len(person.exam.images),
            curves=curves(list(runs.values())),
            runs=list(runs.values()),
        )

    def save() -> None:
        _write(folder / RESULTS, results().model_dump_json(indent=1))
        _write(folder / REPORT, render(results()))

    person.truth.configure(**plan.settings)
    # Once here, and every fork has it.
    person.truth.index_for(plan.strategies)
    shared: dict[int, Run] = {}
    for seed, name in product(plan.seeds, plan.strategies):
        run = runs.setdefault((name, seed), Run(strategy=name, seed=seed, steps=[]))

        def labelled(step: str, done: int, total: int, run: Run = run) -> None:
            progress(
                f"{run.strategy}, seed {run.seed}, round {len(run.steps)}: {step}", done, total
            )

        home = folder / WORK / f"{quote(name, safe='')}-{seed}"
        if plan.start_strategy and not run.steps:
            # The first round is the same for all runs of a seed, so it is done once.
            first = shared.setdefault(seed, Run(strategy=plan.start_strategy, seed=seed, steps=[]))
            start = folder / WORK / f"start of {seed}"
            list(go_on(first, totals[:1], plan, person, start, labelled))
            shutil.rmtree(home, ignore_errors=True)
            shutil.copytree(start, home)
            run.steps += first.steps
            save()
        for _ in go_on(run, totals, plan, person, home, labelled):
            save()
    return results()


def _write(file: Path, text: str) -> None:
    with replacing(file) as partial:
        partial.write_text(text, encoding="utf-8")
