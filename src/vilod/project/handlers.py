"""What the worker does for each kind of job."""

from vilod.jobs.worker import Handler
from vilod.project import training
from vilod.project.atlas import FIRST_LAYOUT
from vilod.project.project import Project

EAGER_PRELABELS = 3
"""How many suggestions get their pre-labels before any other work goes on."""


def handlers(project: Project) -> dict[str, Handler]:
    background = project.background

    def prelabel_batch() -> None:
        if project.versions.current():
            project.prelabels.refresh(project.suggestions.waiting()[:EAGER_PRELABELS])

    def embed() -> bool:
        more = project.atlas.embed_some()
        project.atlas.arrange()
        if not project.suggestions.waiting():
            background.submit("suggest")
        return more

    def train(asked: bool = False, from_scratch: bool = False) -> None:
        automatic = project.settings().auto_train
        if asked or (automatic and training.has_news(project.library, project.versions)):
            project.train(from_scratch=from_scratch)
            prelabel_batch()
            background.submit("rescore")
            background.submit("index")

    def suggest(asked: bool = False, count: int | None = None, strategy: str | None = None) -> None:
        project.suggestions.replace_skipped()
        embedded, total = project.atlas.counts()
        if asked or (embedded >= min(total, FIRST_LAYOUT) and not project.suggestions.waiting()):
            while project.prelabels.rescore_some():
                pass
            project.suggestions.renew(count, strategy, seed=None)
            prelabel_batch()

    return {
        "prelabel": project.prelabels.refresh,
        "train": train,
        "suggest": suggest,
        "arrange": project.arranger.run,
        "embed": embed,
        "rescore": project.prelabels.rescore_some,
        "index": project.prelabels.index_some,
    }
