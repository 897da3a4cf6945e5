"""The command that finds objects by words or examples."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vilod.cli.common import DEFAULT_PROJECT, Folder, Json, Ray, counted, opened, show

if TYPE_CHECKING:
    from vilod.project.finding.search_records import SearchState
    from vilod.project.project import Project

Words = Annotated[
    list[str] | None, typer.Option(metavar="WORD,...", description="What to find, such as car,bus.")
]
Examples = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="PATH",
        description="Example images, which then decide the classes: a folder with a folder for "
        "each class, or a file named after its class.",
    ),
]
ByExamples = Annotated[
    bool,
    typer.Option(
        "--by-examples", description="Let the project's boxes and examples decide the classes."
    ),
]
Confidence = Annotated[float | None, typer.Option(description="Default: the back end's own.")]
Overlap = Annotated[
    float | None,
    typer.Option(description="Drop the weaker of two boxes above this IoU. Default: 0.6."),
]
DropParts = Annotated[
    bool,
    typer.Option("--drop-parts", description="Drop a box inside a larger one of the same word."),
]
MinArea = Annotated[float | None, typer.Option(description="Drop smaller boxes, in square pixels.")]


def find(
    words: Words = None,
    examples: Examples = None,
    by_examples: ByExamples = False,
    confidence: Confidence = None,
    overlap: Overlap = None,
    drop_parts: DropParts = False,
    min_area: MinArea = None,
    ray: Ray = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Find objects by words or examples, for review in the page."""
    with opened(project, ray) as current:
        sieve = {"confidence": confidence, "overlap": overlap, "min_area": min_area}
        add_examples(current, examples)
        by_examples = by_examples or bool(examples)
        state = current.find(*split(words), by_examples=by_examples, drop_parts=drop_parts, **sieve)
        names = {known.id: known.name for known in current.classes.all()}
        counts = Counter(current.objects.read(["open"]).class_ids.tolist())
        classing = current.classing.report()
    lines = describe_search(state)
    lines += [f"{count:>8,}  {names.get(key, '(other)')}" for key, count in counts.most_common()]
    if counts:
        lines.append("Review them under Auto-label in `vilod up`.")
    classes = {name: counts[key] for key, name in names.items() if key in counts}
    result = dict(state) | {"classes": classes, "other": counts[0], "classing": classing}
    show(result, as_json, "\n".join(lines))


def add_examples(project: Project, examples: list[Path] | None) -> None:
    for source in examples or []:
        project.examples.add(source)


def split(words: list[str] | None) -> list[str]:
    return [word for text in words or [] for word in text.split(",") if word.strip()]


def describe_search(state: SearchState) -> list[str]:
    found = f"{counted(state.objects, 'object')} in {counted(state.images, 'image')}"
    return [f"{state.answer.back_end if state.answer else 'The search'} found {found}."]
