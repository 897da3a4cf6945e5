"""The project's classes. Each change answers with all of them."""

from fastapi import APIRouter

from vilod.project.records import Id, LabelClass, Record
from vilod.server.context import AsLabeler, AsOwner, AsReviewer, PathId

router = APIRouter(prefix="/classes")


class Name(Record):
    name: str


class Merge(Record):
    into: Id


@router.get("")
def get_classes(project: AsLabeler) -> list[LabelClass]:
    return project.classes.all()


@router.post("")
def add_class(project: AsReviewer, new: Name) -> list[LabelClass]:
    project.classes.add(new.name)
    project.background.classes_changed()
    return project.classes.all()


@router.patch("/{class_id}")
def rename_class(project: AsOwner, class_id: PathId, new: Name) -> list[LabelClass]:
    project.classes.rename(class_id, new.name)
    project.background.classes_changed()
    return project.classes.all()


@router.post("/{class_id}/merge")
def merge_class(project: AsOwner, class_id: PathId, merge: Merge) -> list[LabelClass]:
    project.classes.merge(class_id, merge.into)
    project.background.labels_changed()
    return project.classes.all()


@router.post("/{class_id}/unmerge")
def unmerge_class(project: AsOwner, class_id: PathId) -> list[LabelClass]:
    project.classes.unmerge(class_id)
    project.background.labels_changed()
    return project.classes.all()


@router.get("/deleted")
def get_deleted_classes(project: AsOwner) -> dict[int, str]:
    return project.classes.deleted()


@router.delete("/{class_id}")
def delete_class(project: AsOwner, class_id: PathId) -> list[LabelClass]:
    """With its boxes. 409 while a served model, a campaign or “Label the rest” rests on it."""
    project.classes.delete(class_id)
    project.background.catch_up()
    return project.classes.all()


@router.post("/{class_id}/restore")
def restore_class(project: AsOwner, class_id: PathId) -> list[LabelClass]:
    project.classes.restore(class_id)
    project.background.catch_up()
    return project.classes.all()
