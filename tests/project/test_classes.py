import pytest

from tests.support import box
from vilod import VilodError
from vilod.project.records import Edit

CAT, DOG = 1, 2


def classes_in(project, image_id):
    return [found.class_id for found in project.labels.card(image_id).boxes]


def test_names_stay_as_typed_and_in_order(small_project):
    names = ["no", "1", "a/b", "<b>", "=1+1", "猫", "café"]
    for name in [*names, " cat ", "cafe\N{COMBINING ACUTE ACCENT}"]:
        small_project.classes.add(name)
    assert small_project.status().classes == ["cat", "dog", *names]


@pytest.mark.parametrize("name", ["", "  ", "a\0b", "x" * 201, "dog"])
def test_a_class_is_not_renamed_to(small_project, name):
    with pytest.raises(VilodError):
        small_project.classes.rename(CAT, name)
    assert small_project.status().classes == ["cat", "dog"]


def test_a_merge_moves_boxes_and_frees_the_name(small_project):
    small_project.labels.save(1, Edit(boxes=[box(CAT), box(DOG, x1=5)]))
    small_project.classes.merge(DOG, into=CAT)
    small_project.classes.add("dog")
    assert [(c.name, c.boxes) for c in small_project.classes.all()] == [("cat", 2), ("dog", 0)]
    with pytest.raises(VilodError, match="into itself"):
        small_project.classes.merge(CAT, into=DOG)


def test_an_open_editor_and_undo_still_work_after_a_merge(small_project):
    opened = small_project.labels.save(1, Edit(boxes=[box(DOG)]))
    small_project.classes.merge(DOG, into=CAT)
    small_project.labels.save(1, Edit(boxes=[box(DOG), box(DOG, x1=5)], revision=opened.revision))
    assert classes_in(small_project, 1) == [CAT, CAT]
    assert small_project.labels.undo(1).boxes == [box(CAT)]
    assert small_project.labels.undo(1).state == "unlabeled"


@pytest.mark.parametrize("order", [1, -1])
def test_merging_two_spellings_asks_for_no_second_look(small_project, order):
    small_project.labels.save(1, Edit(boxes=[box(CAT)]))
    small_project.classes.merge(*[CAT, small_project.classes.add("Cat")][::order])
    assert small_project.labels.to_recheck() == []


def test_a_class_lists_its_merges_but_not_its_old_names(small_project):
    small_project.classes.rename(CAT, "animal")
    small_project.classes.merge(DOG, into=CAT)
    assert [known.merged for known in small_project.classes.all()] == [{DOG: "dog"}]
    with pytest.raises(VilodError, match="not merged"):
        small_project.classes.unmerge(DOG + 1)


def test_a_merge_is_undone_without_losing_later_work(small_project):
    small_project.labels.save(1, Edit(boxes=[box(CAT), box(DOG, x1=5)]))
    small_project.labels.save(2, Edit(boxes=[box(DOG), box(DOG, x1=5)]))
    small_project.classes.merge(DOG, into=CAT)
    small_project.labels.save(2, Edit(boxes=[box(CAT), box(CAT, x1=6), box(CAT, x1=7)]))
    small_project.classes.unmerge(DOG)
    assert small_project.status().classes == ["cat", "dog"]
    assert classes_in(small_project, 1) == [CAT, DOG]
    assert classes_in(small_project, 2) == [DOG, CAT, CAT]
    assert small_project.labels.to_recheck() == [2]
    with pytest.raises(VilodError, match="not merged"):
        small_project.classes.unmerge(DOG)
