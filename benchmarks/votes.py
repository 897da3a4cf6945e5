"""Verdicts from simulated volunteers, over HTTP: python -m benchmarks.votes SET [SEED]"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.campaigns import gather
from benchmarks.report import Figure, heading
from benchmarks.sets import DataSet
from tests.support import eventually, serving
from tests.volunteering import RemoteCrowd, judge_verdicts
from vilod.simulation.crowding import Gathering

LABELLED = 10


def main(source: str, seed: int = 0) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        data = DataSet.read(Path(source), Path(scratch))
        with data.project(seed) as project:
            data.label(project, data.drawn(LABELLED, seed))
            campaign, truth, volunteers = gather(data, project, seed)
            project.advance_campaigns()
            project.background.pause(True)
            with serving(project.folder) as server:
                gathering = Gathering(RemoteCrowd(server), campaign, truth, volunteers)
                # Counting is left undone, so the round stays open and the model the same.
                gathering.work(["yes_no"])
                eventually(lambda: all(job.kind != "campaign" for job in project.status().jobs))
                gathering.work(["mark"])
            yes_no, _, mark = project.campaigns.dashboard(campaign.id).kinds
            verdicts = judge_verdicts(project, gathering)

    fused, own = np.array(verdicts.fused_iou), np.array(verdicts.honest_iou)
    tasks = sum(yes_no.tasks.values())
    figures = [
        Figure("Right verdicts", [np.mean(verdicts.right)], least=0.98, note=str(yes_no.tasks)),
        Figure("Answers a task", [yes_no.answers / tasks], "{:.2f}", most=4),
        Figure("Hidden tasks for each real answer", [yes_no.hidden / yes_no.answers], most=0.15),
        Figure("Majority of the same answers", [np.mean(verdicts.majority_of_same)]),
        *(
            Figure(f"Majority of {n}", [np.mean(right)])
            for n, right in verdicts.majority_of.items()
        ),
        Figure("IoU of fused boxes", [fused[fused > 0].mean()], note=str(mark)),
        Figure("IoU of honest volunteers' boxes", [own[own > 0].mean()]),
        Figure("Objects found: fused", [np.mean(fused > 0)], note=f"of {len(fused)}"),
        Figure("Objects found: honest volunteers", [np.mean(own > 0)]),
    ]
    print(heading(), *(figure.row() for figure in figures), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
