"""The commands for several people: sign-off, who did what, and forks."""

from pathlib import Path
from typing import Annotated

import typer

from vilod.cli.common import DEFAULT_PROJECT, Folder, Json, counted, id_option, moment, opened, show
from vilod.core.errors import VilodError

ImageId = Annotated[int | None, id_option("An image.")]
Author = Annotated[str | None, typer.Option(metavar="NAME", description="Only this person's.")]


def _one_line(*cells: object) -> str:
    return "\t".join(" ".join(str(cell).split()) for cell in cells).rstrip()


def sign_off(
    approve: ImageId = None,
    send_back: ImageId = None,
    comment: Annotated[str, typer.Option(description="For the labeler.")] = "",
    author: Author = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Approve a finished image or send it back, and list those that wait for a reviewer."""
    if approve is not None and send_back is not None:
        raise VilodError("Give either --approve or --send-back.")
    with opened(project) as current:
        if approve is not None:
            current.sign_off.approve(approve, comment)
        if send_back is not None:
            current.sign_off.send_back(send_back, comment)
        queue = current.sign_off.queue(author)
    lines = [_one_line(one.image_id, moment(one.at), one.labeler, one.name) for one in queue.first]
    show(queue, as_json, "\n".join([*lines, f"{counted(queue.total, 'image')} to review."]))


def people(project: Folder = DEFAULT_PROJECT, as_json: Json = False) -> None:
    """Show each person's throughput, and their agreement with the labels that were approved."""
    with opened(project) as current:
        found = current.people()
    lines = [
        _one_line(
            person.name,
            counted(person.finished, "image"),
            counted(person.boxes, "box", "boxes"),
            f"{person.per_hour:,.0f} an hour" if person.per_hour else "-",
            f"{person.approved:,} approved",
            f"{person.sent_back:,} sent back",
            "-" if person.agreement is None else f"{person.agreement:.0%} agreement",
        )
        for person in found
    ]
    show(found, as_json, "\n".join(lines) or "Nobody has labelled an image yet.")


def history(
    author: Author = None,
    image: ImageId = None,
    before: Annotated[
        float | None, typer.Option(description="Where the last listing ended.")
    ] = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """List who did what to which image, the latest first."""
    with opened(project) as current:
        found = current.history(author=author, image_id=image, before=before)
    lines = [
        _one_line(moment(e.at), e.author, e.what.replace("_", " "), e.image_id, e.name, e.comment)
        for e in found.events
    ]
    if found.before is not None:
        lines.append(f"For earlier ones, add --before {found.before!r}")
    show(found, as_json, "\n".join(lines) or "There is no such history.")


def fork(
    folder: Annotated[Path, typer.Argument(description="A new or empty folder for the fork.")],
    strategy: Annotated[str | None, typer.Option(description="The fork's own strategy.")] = None,
    labels: Annotated[bool, typer.Option(description="Take the pool's labels along.")] = True,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Make a project of the same images, with its own labels, strategy and models."""
    with opened(project) as current, current.fork(folder, strategy=strategy, labels=labels) as new:
        status = new.status()
    held = f"{counted(status.images, 'image')}, {status.labeled:,} of them done"
    show(status, as_json, f"Forked to {new.folder}: {held}.")
