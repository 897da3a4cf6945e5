"""The command that gives the pool model labels."""

from typing import TYPE_CHECKING, Annotated

import typer

from vilod.cli import finding
from vilod.cli.common import DEFAULT_PROJECT, Folder, Json, Ray, counted, opened, show
from vilod.core.errors import VilodError

if TYPE_CHECKING:
    from vilod.project.assuring.assure_records import Run


def autolabel(
    precision: Annotated[
        float | None,
        typer.Option(description="The share of accepted boxes that must be right. Default: 0.95."),
    ] = None,
    report: Annotated[
        bool, typer.Option("--report", description="Only show where the last run stands.")
    ] = False,
    undo: Annotated[
        bool, typer.Option("--undo", description="Take back the last run. A person's edits stay.")
    ] = False,
    words: finding.Words = None,
    examples: finding.Examples = None,
    by_examples: finding.ByExamples = False,
    confidence: finding.Confidence = None,
    overlap: finding.Overlap = None,
    drop_parts: finding.DropParts = False,
    min_area: finding.MinArea = None,
    ray: Ray = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Give model labels to the images that the model can vouch for, and queue the others.

    With words or examples instead of a trained model, every object that is found becomes one.
    """
    sieve = {"confidence": confidence, "overlap": overlap, "min_area": min_area}
    searching = bool(words or examples or by_examples)
    if report + undo + (precision is not None) + searching > 1:
        raise VilodError(
            "Give only one of --precision, --report and --undo, or words and examples."
        )
    if not searching and (drop_parts or any(value is not None for value in sieve.values())):
        raise VilodError("The options that choose boxes need --words or --examples.")
    with opened(project, ray) as current:
        if searching:
            finding.add_examples(current, examples)
            options = {"by_examples": by_examples or bool(examples), "drop_parts": drop_parts}
            made = current.autolabel(*finding.split(words), **options, **sieve)
            state = current.searching.state()
            amount = f"{counted(made.boxes, 'model label')} in {counted(made.images, 'image')}"
            text = "\n".join([*finding.describe_search(state), f"Wrote {amount}, unchecked."])
            return show(dict(made) | {"search": state}, as_json, text)
        if undo:
            images = current.rest.undo()
            text = f"Took back the model labels of {counted(images, 'image')}."
            return show({"images": images}, as_json, text)
        if report:
            run = current.rest.current()
        else:
            run = current.rest.label() if precision is None else current.rest.label(precision)
        unchecked = counted(current.status().model_labeled, "image")
    none = f"“Label the rest” has no run. Model labels from a search: {unchecked}."
    return show(run, as_json, describe_run(run) if run else none)


def describe_run(run: Run) -> str:
    amount = f"{counted(run.accepted, 'image')} with {counted(run.boxes, 'box', 'boxes')}"
    minutes, check = max(1, round(run.review_seconds / 60)), run.check
    lines = [f"Accepted   {amount}, asked for precision {run.precision:g}"]
    if run.expected_precision is not None:
        expected = f"precision {run.expected_precision:.3f}, recall {run.expected_recall:.3f}"
        lines.append(f"Expected   {expected}")
    time = f", about {minutes:,} min" if run.waiting else ""
    lines.append(f"To review  {run.waiting:,} of {counted(run.queued, 'queued image')}{time}")
    lines.append(f"Checked    {check.checked:,} of {counted(check.size, 'sampled image')}")
    for name, found in (("Precision", check.precision), ("Recall", check.recall)):
        if found:
            bounds = f"{check.confidence:.0%} interval {found.low:.3f} to {found.high:.3f}"
            lines.append(f"{name:<10} {found.value:.3f} ({bounds})")
    if run.waiting or check.waiting:
        lines.append("Review and check them under Auto-label in `vilod up`.")
    return "\n".join(lines)
