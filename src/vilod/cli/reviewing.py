"""`vilod review`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from vilod.cli.common import DEFAULT_PROJECT, MAX_ID, Folder, Json, counted, opened, show
from vilod.core.errors import VilodError
from vilod.core.vocabulary import ObjectVerdict

if TYPE_CHECKING:
    from vilod.project.project import Project
    from vilod.project.reviewing.review_records import ObjectQuery

Action = Literal[
    "list", "other", "prelabels", "accept", "reject", "unsure", "undo", "like", "missed", "finish"
]
VERDICTS: dict[str, ObjectVerdict] = {
    "accept": "accepted",
    "reject": "rejected",
    "unsure": "unsure",
}
Result = tuple[object, str]


def review(
    action: Annotated[Action, typer.Argument()] = "list",
    ids: Annotated[
        list[int] | None,
        typer.Argument(ge=0, le=MAX_ID, description="Of objects; for finish, of images."),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--class", description="The class to list, or to accept as.")
    ] = None,
    count: Annotated[int, typer.Option("-n", ge=1, le=500, description="How many to list.")] = 50,
    project: Folder = DEFAULT_PROJECT,
    json: Json = False,
) -> None:
    """List objects, give verdicts on them, and finish their images."""
    from vilod.project.reviewing.review_records import Example, ObjectQuery

    if bool(ids) != (action in (*VERDICTS, "like", "finish")):
        raise VilodError(f"`vilod review {action}` takes {'no ids' if ids else 'one id or more'}.")
    with opened(project) as current:
        class_id, ids = None if name is None else current.classes.id_of(name), ids or []
        result: Result
        if action in ("list", "other"):
            query = ObjectQuery(class_id=class_id, other=action == "other", limit=count)
            result = _listed(current, query)
        elif action == "prelabels":
            made = current.review_prelabels()
            text = f"{counted(made.objects, 'object')} in {counted(made.images, 'image')}."
            result = made, text + f" {made.left:,} more follow as these are done." * bool(made.left)
        elif action == "like":
            card = current.review.card(ids[0]).model_dump(include=set(Example.model_fields))
            result = _listed(
                current, ObjectQuery(ids=current.likeness.find(Example(**card)).ids, limit=count)
            )
        elif action == "missed":
            current.classing.update()
            page = current.finishing.page(limit=count)
            lines = [
                f"{i.id}  {i.name}  {counted(len(i.boxes), 'box', 'boxes')}" for i in page.images
            ]
            result = page, "\n".join([*lines, f"{counted(page.total, 'image')} in all."])
        elif action == "finish":
            change = current.finishing.finish(current.labels.cards(ids))
            result = change, f"{len(change.changed):,} done, {change.left:,} left as they were."
        else:
            judged = (
                current.verdicts.undo()
                if action == "undo"
                else current.verdicts.give(ids, VERDICTS[action], class_id)
            )
            result = (
                judged,
                f"{len(judged.changed):,} changed, {len(judged.left):,} left as they were.",
            )
    show(result[0], json, result[1])


def _listed(project: Project, query: ObjectQuery) -> Result:
    page, names = project.review_objects(query), {c.id: c.name for c in project.classes.all()}
    lines = [
        f"{one.id}  {names.get(one.class_id or 0, 'other')}  {1 - one.doubt:.0%}  {one.image}"
        for one in page.objects
    ]
    return page, "\n".join([*lines, f"{counted(page.total, 'object')} in all."])
