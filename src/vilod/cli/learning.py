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
        str | None, typer.Option(metavar="NAME", help="One of those in `vilod strategies`.")
    ] = None,
    name: Annotated[
        str, typer.Option(metavar="TEXT", help="Only images with this in their name.")
    ] = "",
    holding: Annotated[
        str | None, typer.Option("--class", metavar="NAME", help="Only images that show a class.")
    ] = None,
    seed: Seed = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Choose the images to label next."""
    from vilod.project.mapping.map_records import ImageFilter

    with opened(project) as current:
        ids = {known.name: known.id for known in current.classes.all()}
        if holding is not None and holding not in ids:
            raise VilodError(f"The project has no class “{holding}”.")
        wanted = ImageFilter(name=name, class_id=ids.get(holding or ""))
        within = wanted if name or holding else None
        batch = current.suggest(count, strategy=strategy, seed=seed, within=within)
    lines = [f"{suggestion.path}\t{suggestion.reason}" for suggestion in batch]
    none = f"No image {'that meets the filter ' if within else ''}is left to label."
    show(batch, as_json, "\n".join(lines) or none)


def strategies(project: Folder = DEFAULT_PROJECT, as_json: Json = False) -> None:
    """List the ways to choose images."""
    with opened(project) as current:
        known, default = current.suggestions.strategies(), current.settings().strategy
    lines = [f"{'*' if s.name == default else ' '} {s.name:<17} {s.summary}" for s in known]
    show(known, as_json, "\n".join(lines))


def train(
    context: typer.Context,
    learner: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the project's setting.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(help="Default: the learner's choice.")] = None,
    bounded: Annotated[
        bool | None,
        typer.Option(help="Only the new images and a draw of earlier ones. Default: the setting."),
    ] = None,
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
        model = current.train(**_train_options(context))
    show(model, as_json, f"Trained {describe_model(model)}, in {model.seconds:.1f} s.")


def _train_options(context: typer.Context) -> dict[str, object]:
    """The command's parameters that are named like a field of `TrainOptions`."""
    from vilod.project.learning.options import TrainOptions

    return {k: v for k, v in context.params.items() if k in TrainOptions.model_fields}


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
    source: Annotated[Path, typer.Argument(help="A folder of images, an image or a video.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The COCO file to write.")],
    min_score: Annotated[
        float | None, typer.Option(min=0, max=1, help="Default: each class's own threshold.")
    ] = None,
    every: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="Between a video's frames. 0 takes all.")
    ] = 0,
    draw: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder for pictures with the boxes.")
    ] = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Detect objects in images or a video."""
    with opened(project) as current:
        report = current.predict(source, out, min_score=min_score, every=every, draw=draw)
    for path, reason in report.unreadable.items():
        tell(f"Left out {path}: {reason}")
    amount = f"{counted(report.boxes, 'box', 'boxes')} in {counted(report.images, 'image')}"
    show(report, as_json, f"Wrote {amount} to {report.file}.")


def export_model(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Write the model in use as ONNX, with an example that runs it."""
    with opened(project) as current:
        report = current.export_model(out)
    what = f"version {report.model_version} ({report.bytes / 1e6:.0f} MB)"
    show(report, as_json, f"Wrote {what} to {report.folder}. Its detect.py shows how to run it.")


def describe_model(model: "ModelVersion") -> str:
    text = f"version {model.version} from {counted(model.images, 'image')} ({model.method})"
    if quality := model.quality:
        text += f", estimated mAP50 {quality.metrics.map50:.2f} ± {quality.spread.map50:.2f}"
    return text
