"""The command that chooses a detector of the user's own."""

from typing import Annotated

import typer

from vilod.cli.common import DEFAULT_PROJECT, Folder, Json, opened, show, tell
from vilod.core.errors import VilodError


def detector(
    source: Annotated[
        str | None,
        typer.Argument(
            description="A transformers hub id or folder, a vilod export, or a YOLO .pt file."
        ),
    ] = None,
    add_classes: Annotated[
        bool, typer.Option("--add-classes", description="Add its classes that the project lacks.")
    ] = False,
    drop: Annotated[
        bool, typer.Option("--drop", description="Go back to the built-in one.")
    ] = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Take candidates and the first pre-labels from a detector that you have."""
    if drop and source is not None:
        raise VilodError("Give either a detector or --drop.")
    if add_classes and source is None:
        raise VilodError("Name the detector whose classes to add.")
    with opened(project) as current:
        if drop:
            current.detector.drop()
        elif source is not None:
            current.detector.choose(source, add_classes=add_classes)
        chosen, names = current.detector.chosen(), {c.id: c.name for c in current.classes.all()}
        if (drop or source) and current.detector.is_outgrown():
            tell("The fast learner now gets other candidates. Run `vilod train` to fit it to them.")
    if chosen is None:
        show(None, as_json, "Candidates come from the built-in detector.")
        return
    lines = [f"Candidates come from {chosen.source} ({chosen.kind})."]
    lines += [f"  {c.name} → {names[c.class_id]}" for c in chosen.classes if c.class_id is not None]
    if others := [c.name for c in chosen.classes if c.class_id is None]:
        lines.append(f"No class of the project is named like these: {', '.join(others)}.")
        lines.append("To get pre-labels for all of them, give --add-classes.")
    show(chosen, as_json, "\n".join(lines))
