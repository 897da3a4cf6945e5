"""The command that lists and changes the classes."""

from typing import Annotated

import typer

from vilod.cli.common import DEFAULT_PROJECT, Folder, Json, counted, opened, show, tell
from vilod.core.errors import NotFoundError, VilodError

Pair = tuple[str, str] | None


def classes(
    add: Annotated[
        list[str] | None, typer.Option(metavar="NAME", description="A new class.")
    ] = None,
    rename: Annotated[
        Pair, typer.Option(metavar="OLD NEW", description="Give it another name.")
    ] = None,
    merge: Annotated[
        Pair, typer.Option(metavar="NAME INTO", description="Give its boxes to another class.")
    ] = None,
    delete: Annotated[
        str | None, typer.Option(metavar="NAME", description="Remove it, with its boxes.")
    ] = None,
    restore: Annotated[
        str | None, typer.Option(metavar="NAME", description="Undo its merge or its deletion.")
    ] = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """List, add, rename, merge, delete or restore classes."""
    if sum(given is not None for given in (rename, merge, delete, restore)) > 1:
        raise VilodError("Give only one of --rename, --merge, --delete and --restore.")
    with opened(project) as current:
        known, had_model = current.classes, current.versions.current() is not None
        for name in add or []:
            known.add(name)
        if rename:
            known.rename(known.id_of(rename[0]), rename[1])
        if merge:
            known.merge(*map(known.id_of, merge))
        if delete is not None:
            known.delete(known.id_of(delete))
            tell(f"Deleted “{delete}”. --restore brings it back with its boxes.")
            if had_model and not current.versions.current():
                tell("The model in use knew it, and is set aside. Run `vilod train`.")
        if restore is not None:
            merged = {name: key for one in known.all() for key, name in one.merged.items()}
            deleted = {name: key for key, name in known.deleted().items()}
            if restore in merged:
                known.unmerge(merged[restore])
            elif restore in deleted:
                known.restore(deleted[restore])
            else:
                raise NotFoundError(f"No class named “{restore}” is merged or deleted.")
        listed, gone, partly = known.all(), known.deleted(), known.unfinished()
    lines = [
        f"{one.id}\t{one.name}\t{counted(one.boxes, 'box', 'boxes')}"
        + "".join(f"\twith {name}" for name in one.merged.values())
        for one in listed
    ]
    lines += [f"{key}\t{name}\t{'partly ' * (key in partly)}deleted" for key, name in gone.items()]
    show(listed, as_json, "\n".join(lines) or "There is no class yet.")
