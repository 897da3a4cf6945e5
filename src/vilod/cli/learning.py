"""Commands that index, suggest, train and predict."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vilod.cli.common import DEFAULT_PROJECT, Folder, Json, Seed, counted, opened, show, tell
from vilod.core.errors import VilodError

if TYPE_CHECKING:
    from vilod.project.records import ModelVersion


def index(project: Folder = DEFAULT_PROJECT, as_json: Json = False) -> None:
    """Finish all indexing now."""
    with opened(project) as current:
        current.index()
        now = current.status()
    if now.unreadable:
        tell(f"Left out {counted(now.unreadable, 'file')} changed or gone since added.")
    show(now, as_json, f"{now.indexed:,} of {counted(now.images, 'image')} indexed.")


def suggest(
    count: Annotated[
        int | None, typer.Option("-n", min=1, help="How many. Default: the batch size.")
    ] = None,
    strategy: Annotated[
        str | None, typer.Option(metavar="NAME", help="kmeans, least-confidence or random.")
    ] = None,
    seed: Seed = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Choose the images to label next."""
    with opened(project) as current:
        batch = current.suggest(count, strategy=strategy, seed=seed)
    lines = [f"{suggestion.path}\t{suggestion.reason}" for suggestion in batch]
    show(batch, as_json, "\n".join(lines) or "No image is left to label.")


def train(
    learner: Annotated[str, typer.Option(metavar="NAME")] = "fast",
    semi_supervised: Annotated[
        bool, typer.Option(help="Learn from unlabeled images too. No learner does so yet.")
    ] = False,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Ignore earlier versions.")
    ] = False,
    seed: Seed = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Train the next model version."""
    if semi_supervised:
        raise VilodError("No learner uses unlabeled images yet. Leave out --semi-supervised.")
    with opened(project) as current:
        model = current.train(learner=learner, from_scratch=from_scratch, seed=seed)
    show(model, as_json, f"Trained {describe_model(model)}, in {model.seconds:.1f} s.")


def models(
    use: Annotated[int | None, typer.Option(metavar="VERSION", help="Switch to a version.")] = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """List the model versions, or go back to one."""
    with opened(project) as current:
        if use is not None:
            current.versions.use(use)
        versions, in_use = current.versions.all(), current.status().model
    lines = [f"{'*' if model == in_use else ' '} {describe_model(model)}" for model in versions]
    show(versions, as_json, "\n".join(lines) or "No model is trained yet.")


def predict(
    folder: Annotated[Path, typer.Argument(help="The images, searched in depth.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The COCO file to write.")],
    min_score: Annotated[
        float | None, typer.Option(min=0, max=1, help="Default: each class's own threshold.")
    ] = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Detect objects in a folder of images."""
    with opened(project) as current:
        report = current.predict(folder, out, min_score=min_score)
    for path, reason in report.unreadable.items():
        tell(f"Left out {path}: {reason}")
    amount = f"{counted(report.boxes, 'box', 'boxes')} in {counted(report.images, 'image')}"
    show(report, as_json, f"Wrote {amount} to {report.file}.")


def describe_model(model: "ModelVersion") -> str:
    text = f"version {model.version} from {counted(model.images, 'image')} ({model.method})"
    if quality := model.quality:
        text += f", estimated mAP50 {quality.metrics.map50:.2f} ± {quality.spread.map50:.2f}"
    return text
