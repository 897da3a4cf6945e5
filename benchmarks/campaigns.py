"""Simulated campaigns, from no label on: python -m benchmarks.campaigns DATA [SET]..."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import Figure, heading
from benchmarks.sets import DataSet
from vilod import Project
from vilod.project.campaigns.campaign_records import Campaign, CampaignSettings, NewCampaign
from vilod.simulation.crowding import NO_LIMITS, Gathering
from vilod.simulation.volunteers import Truth, Volunteer, population

SEED = 0
VOLUNTEERS = 40
BATCH = 10
MARKED = {"wildlife": 20, "bccd": 60, "hardhat": 150}
TO_THE_END = "wildlife"
"""It checks its whole pool, as the paper does, and goes on past its number of marked images."""
CHECKS = 50
"""For the others, where most images stay informative."""


def gather(
    data: DataSet, project: Project, seed: int, **settings: int
) -> tuple[Campaign, Truth, list[Volunteer]]:
    labels = [(card.id, data.splits["pool"][card.name].boxes) for card in project.labels.cards()]
    project.configure(semi_supervised=False)
    chosen = CampaignSettings(**NO_LIMITS, **settings, seed=seed)
    campaign = project.campaigns.open(NewCampaign(title="Benchmark", settings=chosen))
    return campaign, Truth(project, labels), population(VOLUNTEERS, seed)


def measure(name: str, data: DataSet) -> Iterator[Figure]:
    with data.project(SEED) as project:
        data.label(project, data.splits["pool"])
        project.train()
        whole = data.score(project).map
    yield Figure(f"mAP50-95: {name}, all {len(data.splits['pool'])} labels", [whole])

    limits = {} if name == TO_THE_END else {"max_marked": MARKED[name], "checks": CHECKS}
    figures = []
    with data.project(SEED) as project:
        campaign, truth, volunteers = gather(data, project, SEED, batch=BATCH, **limits)

        def figure(least: float | None) -> Figure:
            now, reached = project.campaigns.dashboard(campaign.id), data.score(project).map
            answers = ", ".join(f"{kind.answers} {kind.kind}" for kind in now.kinds)
            hidden = sum(kind.hidden for kind in now.kinds)
            note = (
                f"mAP {reached:.3f}; answers: {answers}, {hidden} hidden; "
                f"reviewed: {[kind.reviewed for kind in now.kinds]}; {now.images}; {now.volunteers}"
            )
            what = f"Share of that mAP: {name}, {now.images['learned']} marked"
            return Figure(what, [reached / whole], least=least, note=note)

        def trained() -> None:
            if project.status().labeled == MARKED[name]:
                figures.append(figure(0.93))

        Gathering(project.crowd, campaign, truth, volunteers).run(project, trained)
        yield from figures
        end = project.campaigns.dashboard(campaign.id)
        if end.images["learned"] != MARKED[name]:
            yield figure(None)
        detected, spared = ([getattr(r, key) for r in end.rounds] for key in ("detected", "spared"))
        yield Figure(
            f"Detections saved by retiring: {name}",
            [end.detections_saved or 0],
            least=0.6 if name == TO_THE_END else None,
            note=f"ended: {end.campaign.ending}; detected {detected}; spared {spared}",
        )


def main(folder: str, *names: str) -> None:
    print(heading())
    for name in names or MARKED:
        with tempfile.TemporaryDirectory() as scratch:
            for figure in measure(name, DataSet.read(Path(folder, name), Path(scratch))):
                print(figure.row(), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
