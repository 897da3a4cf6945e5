"""Commands that index, suggest, train and predict."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vilod.cli.common import (
    DEFAULT_PROJECT,
    Folder,
    Json,
    Ray,
    Seed,
    counted,
    id_option,
    opened,
    show,
    tell,
)
from vilod.core.errors import VilodError

if TYPE_CHECKING:
    from vilod.learn.base import Checkpoint
    from vilod.project.learning.learners import TrainingEstimate
    from vilod.project.records import ModelVersion


def index(ray: Ray = None, project: Folder = DEFAULT_PROJECT, as_json: Json = False) -> None:
    """Finish all indexing now."""
    with opened(project, ray) as current:
        current.index()
        now = current.status()
    if now.unreadable:
        tell(f"Left out {counted(now.unreadable, 'file')} changed or gone since added.")
    if now.indexed + now.unreadable < now.images:
        tell("A large pool is indexed in part. The setting working_set says how much of it.")
    show(now, as_json, f"{now.indexed:,} of {counted(now.images, 'image')} indexed.")


def suggest(
    count: Annotated[
        int | None, typer.Option("-n", ge=1, description="How many. Default: the batch size.")
    ] = None,
    strategy: Annotated[
        str | None, typer.Option(metavar="NAME", description="One of those in `vilod strategies`.")
    ] = None,
    name: Annotated[
        str, typer.Option(metavar="TEXT", description="Only images with this in their name.")
    ] = "",
    holding: Annotated[
        str | None,
        typer.Option("--class", metavar="NAME", description="Only images that show a class."),
    ] = None,
    seed: Seed = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Choose the images to label next."""
    from vilod.project.mapping.map_records import ImageFilter

    with opened(project) as current:
        class_id = None if holding is None else current.classes.id_of(holding)
        wanted = ImageFilter(name=name, class_id=class_id)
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
        str | None, typer.Option(metavar="NAME", description="Default: the project's setting.")
    ] = None,
    epochs: Annotated[
        int | None, typer.Option(description="Default: the learner's choice.")
    ] = None,
    weights: Annotated[
        str | None,
        typer.Option(metavar="SOURCE", description="A full detector's hub id, folder or file."),
    ] = None,
    side: Annotated[
        int | None,
        typer.Option(metavar="PX", description="The longer side of a full detector's input."),
    ] = None,
    freeze: Annotated[
        bool | None,
        typer.Option(description="Leave its trunk as it is. Default: on a CPU, but for YOLO."),
    ] = None,
    distill: Annotated[
        bool, typer.Option("--distill", description="It learns from the fast learner's labels too.")
    ] = False,
    pool_images: Annotated[
        int, typer.Option(description="The most images to distill from.")
    ] = 5_000,
    estimate: Annotated[
        bool,
        typer.Option("--estimate", description="Only tell how long a full detector would train."),
    ] = False,
    resume: Annotated[
        bool,
        typer.Option(
            "--resume", description="Go on with an interrupted training, as it was asked."
        ),
    ] = False,
    bounded: Annotated[
        bool | None,
        typer.Option(
            description="Only the new images and a draw of earlier ones. Default: the setting."
        ),
    ] = None,
    semi_supervised: Annotated[
        bool, typer.Option(description="Then learn from unlabeled images too.")
    ] = False,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", description="Ignore earlier versions.")
    ] = False,
    seed: Seed = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Train the next model version."""
    options = _train_options(context)
    if resume and options:
        raise VilodError("--resume goes on with the options of its training. Give no others.")
    with opened(project) as current:
        if resume:
            options = current.learners.to_resume().model_dump()
        before, watch = current.status().model, None
        if estimate or current.learners.is_full(**options):
            foreseen = current.learners.estimate(**options)
            if estimate:
                return show(foreseen, as_json, _describe_estimate(foreseen))
            tell(_describe_estimate(foreseen))
            tell("After Ctrl+C, `vilod train --resume` goes on from where it stopped.")
            watch = _tell_epoch
        model = current.train(watch=watch, **options)
    if semi_supervised or model.semi:
        tell(_describe_semi(model))
    if model == before:
        return show(model, as_json, f"Version {model.version} knows these labels, and stays.")
    show(model, as_json, f"Trained {describe_model(model)}, in {model.seconds:.1f} s.")


def _train_options(context: typer.Context) -> dict[str, object]:
    """The parameters that were given, and are named like a field of `TrainOptions`."""
    from vilod.project.learning.options import TrainOptions

    defaults = {p.name: p.default for p in context.command.params}
    fields = TrainOptions.model_fields
    return {k: v for k, v in context.params.items() if k in fields and v != defaults[k]}


def _describe_semi(model: ModelVersion) -> str:
    if (semi := model.semi) is None:
        return (
            "Unlabeled images were not used. That takes some, enough labels to hold a few out, "
            "and a dense head or a full detector."
        )
    return (
        f"With {counted(semi.images, 'unlabeled image')}, held-out mAP50-95 went from "
        f"{semi.supervised_map:.3f} to {semi.semi_map:.3f}"
        f"{'.' if semi.kept else ', so the supervised model is kept.'}"
    )


def _describe_estimate(plan: TrainingEstimate) -> str:
    minutes = round(plan.seconds / 60)
    time = f"{minutes / 60:.1f} hours" if minutes > 100 else counted(max(1, minutes), "minute")
    return (
        f"{counted(plan.epochs, 'epoch')} of {counted(plan.images, 'image')} at {plan.width}×"
        f"{plan.height} px{', with a frozen trunk' * plan.frozen}: about {time} on the "
        f"{'CPU' if plan.device == 'cpu' else 'GPU'}."
    )


def _tell_epoch(curve: list[Checkpoint]) -> None:
    if (last := curve[-1]).map50 is not None:
        tell(
            f"Step {last.step:,} of {last.steps:,}: class loss {last.class_loss:.3f}, "
            f"box loss {last.box_loss:.3f}, held-out mAP50 {last.map50:.3f}"
        )


def learners(
    discard: Annotated[
        bool, typer.Option("--discard", description="Forget a training that was interrupted.")
    ] = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """List the learners."""
    with opened(project) as current:
        if discard:
            current.learners.discard()
        known, default = current.learners.all(), current.settings().learner
        if waiting := current.learners.interrupted():
            where = f"step {waiting.step:,} of {waiting.steps:,}"
            tell(f"A training stopped at {where}. `vilod train --resume` goes on with it.")
    lines = [
        f"{'*' if one.name == default else ' '} {one.name:<13} {one.obstacle or one.summary}"
        for one in known
    ]
    show(known, as_json, "\n".join(lines))


def models(
    use: Annotated[int | None, id_option("Switch to a version.", "VERSION")] = None,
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
    source: Annotated[
        str, typer.Argument(description="A folder, an image or a video, here or at s3://…")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", description="The COCO file to write.")],
    min_score: Annotated[
        float | None, typer.Option(ge=0, le=1, description="Default: each class's own threshold.")
    ] = None,
    every: Annotated[
        float,
        typer.Option(ge=0, metavar="SECONDS", description="Between a video's frames. 0 takes all."),
    ] = 0,
    draw: Annotated[
        Path | None,
        typer.Option(metavar="DIR", description="A folder for pictures with the boxes."),
    ] = None,
    ray: Ray = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Detect objects in images or a video."""
    with opened(project, ray) as current:
        report = current.predict(source, out, min_score=min_score, every=every, draw=draw)
    for path, reason in report.unreadable.items():
        tell(f"Left out {path}: {reason}")
    amount = f"{counted(report.boxes, 'box', 'boxes')} in {counted(report.images, 'image')}"
    show(report, as_json, f"Wrote {amount} to {report.file}.")


def export_model(
    out: Annotated[Path, typer.Option(metavar="DIR", description="A new or empty folder.")],
    version: Annotated[int | None, id_option("Default: the one in use.", "N")] = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Write a trained model as ONNX, with an example that runs it."""
    with opened(project) as current:
        report = current.export_model(out, version)
    what = f"version {report.model_version} ({report.bytes / 1e6:.0f} MB)"
    show(report, as_json, f"Wrote {what} to {report.folder}. Its detect.py shows how to run it.")


def describe_model(model: ModelVersion) -> str:
    text = f"version {model.version} from {counted(model.images, 'image')}"
    if model.rested:
        text += f", of which {model.rested:,} sat out"
    if model.semi and model.semi.kept:
        text += f", and {model.semi.images:,} unlabeled"
    text += f" ({model.method})"
    if quality := model.quality:
        text += f", estimated mAP50 {quality.metrics.map50:.2f} ± {quality.spread.map50:.2f}"
    return text + ", file not kept" * model.thinned
