import pytest

from tests.support import box
from vilod import VilodError
from vilod.project.records import Edit


def standing(project):
    return [(card.state, len(card.boxes)) for card in project.labels.cards()]


@pytest.mark.parametrize(
    ("verdict", "after", "left"),
    [
        ("empty", [("draft", 1), ("done", 1), ("done", 0)], 2),
        ("skipped", [("skipped", 1), ("done", 1), ("skipped", 0)], 1),
    ],
)
def test_marking_many_removes_no_box_and_can_be_undone(small_project, verdict, after, left):
    small_project.labels.save(1, Edit(state="draft", boxes=[box()]))
    small_project.labels.save(2, Edit(boxes=[box()]))
    before = standing(small_project)
    change = small_project.bulk.mark([1, 2, 3, 3], verdict)
    assert (standing(small_project), change.left) == (after, left)
    assert small_project.labels.to_recheck() == []
    small_project.bulk.undo(change.changed)
    assert standing(small_project) == before
    assert small_project.bulk.undo(change.changed).changed == []


def test_undo_leaves_what_was_edited_since(small_project):
    change = small_project.bulk.mark([1, 2], "empty")
    small_project.labels.save(1, Edit(boxes=[box()]))
    assert small_project.bulk.undo(change.changed).left == 1
    assert standing(small_project)[:2] == [("done", 1), ("unlabeled", 0)]


def test_one_image_of_many_can_be_taken_back(small_project):
    small_project.bulk.mark([1, 2], "empty")
    small_project.labels.undo(2)
    assert standing(small_project)[:2] == [("done", 0), ("unlabeled", 0)]


@pytest.mark.parametrize(("ids", "verdict"), [([1, 99], "empty"), ([1], "skip")])
def test_a_bad_request_changes_nothing(small_project, ids, verdict):
    with pytest.raises(VilodError):
        small_project.bulk.mark(ids, verdict)
    assert standing(small_project) == [("unlabeled", 0)] * 3
