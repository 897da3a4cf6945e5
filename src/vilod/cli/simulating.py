"""The command that compares strategies on a labelled data set."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from vilod.cli.common import DEFAULT_PROJECT, Folder, Json, assignments, progress_display, show
from vilod.core.errors import VilodError

AMOUNT = "Images, or a share of the pool such as 5%."


def simulate(
    dataset: Annotated[
        Path, typer.Argument(description="A labelled data set, or a project's folder.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", description="Default: simulations/<data set> in the project."),
    ] = None,
    strategy: Annotated[
        list[str] | None, typer.Option(metavar="NAME,…", description="Default: balanced,random.")
    ] = None,
    seeds: Annotated[int, typer.Option(ge=1, le=100, description="How many, counted from 0.")] = 3,
    start: Annotated[
        str, typer.Option(metavar="N", description=f"The first batch. {AMOUNT}")
    ] = "10",
    batch: Annotated[
        str, typer.Option(metavar="N", description=f"Each later one. {AMOUNT}")
    ] = "10",
    rounds: Annotated[int, typer.Option(ge=0, description="After the first batch.")] = 5,
    sizes: Annotated[
        str, typer.Option(metavar="N,N,…", description="The labels after each round, instead.")
    ] = "",
    start_strategy: Annotated[
        str | None,
        typer.Option(metavar="NAME", description="Chooses the first batch of every run."),
    ] = None,
    semi_supervised: Annotated[
        bool, typer.Option(description="Each round learns from the unlabeled images too.")
    ] = False,
    score_on: Annotated[Literal["test", "val"] | None, typer.Option()] = None,
    setting: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", description="As in `vilod config`."),
    ] = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Compare strategies, with a data set's labels standing in for you. Run it again to resume."""
    from vilod.project.simulation_records import SIMULATIONS
    from vilod.project.workspace import absolute
    from vilod.simulation import study

    source = absolute(dataset).resolve()
    out = out or project / SIMULATIONS / source.name
    with progress_display() as progress:
        result = study.simulate(
            source,
            out,
            progress=progress,
            strategies=[n for names in strategy or ["balanced,random"] for n in _listed(names)],
            seeds=list(range(seeds)),
            start=_amount(start),
            batch=_amount(batch),
            rounds=rounds,
            sizes=[_amount(size) for size in _listed(sizes)],
            start_strategy=start_strategy,
            semi_supervised=semi_supervised,
            score_on=score_on,
            settings=assignments(setting),
        )
    lines = [f"mAP50-95 on {result.held_out:,} {result.scored_on} images, by labelled images:"]
    for curve in result.curves:
        steps = (f"{s.images:.0f}: {curve.figure(s.map, s.map_spread)}" for s in curve.steps)
        lines.append(f"{curve.strategy:<17} {'   '.join(steps)}")
    show(result, as_json, "\n".join([*lines, f"The curves are in {out / study.REPORT}."]))


def _listed(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _amount(text: str) -> float:
    try:
        number = float(text.strip().removesuffix("%"))
    except ValueError:
        raise VilodError(f"“{text}” is no number of images, and no share such as 5%.") from None
    # Just below 1, as 1 would be one image.
    return min(number / 100, 1 - 1e-12) if text.strip().endswith("%") else number
