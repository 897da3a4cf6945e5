import pytest
from sqlalchemy import select

from tests.support import box
from vilod import Project, VilodError
from vilod.core.errors import ConflictError, NotFoundError
from vilod.project.records import Edit
from vilod.store.schema import AuthorRow, BoxRow


@pytest.fixture
def labels(small_project):
    return small_project.labels


def test_an_edit_is_there_after_reopening(small_project, labels):
    saved = labels.save(1, Edit(boxes=[box(x1=10.25), box(2, ignore=True, difficult=True)]))
    labels.save(2, Edit(boxes=[]))
    labels.save(3, Edit(state="unlabeled", boxes=[box()]))
    small_project.close()
    with Project(small_project.folder) as reopened:
        assert reopened.labels.card(1) == saved
        assert [card.state for card in reopened.labels.cards()] == ["done", "done", "draft"]
        assert (reopened.status().labeled, reopened.status().boxes) == (2, 2)


def test_a_box_is_put_in_order_and_clipped(labels):
    card = labels.save(1, Edit(boxes=[box(1, 120, 50, 60, -5)]))
    assert card.boxes == [box(1, 60, 0, 100, 50)]


@pytest.mark.parametrize(
    ("bad", "message"),
    [(box(x1=200, x2=300), "no area"), (box(y2=10), "no area"), (box(9), "no class 9")],
)
def test_one_bad_box_refuses_the_whole_edit(labels, bad, message):
    before = labels.save(1, Edit(boxes=[box()]))
    with pytest.raises(VilodError, match=message):
        labels.save(1, Edit(boxes=[box(2), bad]))
    assert labels.card(1) == before


def test_an_unknown_image_is_named(labels):
    with pytest.raises(NotFoundError, match="no image 9"):
        labels.cards([1, 9])


def test_an_edit_of_an_older_revision_is_refused(labels):
    first = labels.save(1, Edit(boxes=[box()], revision=0))
    with pytest.raises(ConflictError):
        labels.save(1, Edit(boxes=[box(2)], revision=0))
    assert labels.card(1) == first


def test_an_edit_may_be_sent_again_even_in_a_later_round(small_project, labels):
    edit = Edit(boxes=[box(), box(2, origin="model", score=0.5)], revision=0)
    first = labels.save(1, edit)
    small_project.suggest(1, strategy="random")
    assert labels.save(1, edit) == first


def test_undo_walks_back_to_the_start(labels):
    labels.save(1, Edit(state="draft", boxes=[box()]))
    labels.save(1, Edit(boxes=[box(), box(2)]))
    labels.save(1, Edit(state="skipped"))
    cards = [labels.undo(1) for _ in range(3)]
    assert [(card.state, card.boxes, card.revision) for card in cards] == [
        ("done", [box(), box(2)], 4),
        ("draft", [box()], 5),
        ("unlabeled", [], 6),
    ]
    with pytest.raises(VilodError, match="no change to undo"):
        labels.undo(1)


def test_a_box_belongs_to_whoever_last_changed_or_accepted_it(small_project, labels):
    untouched, proposed = box(x1=1), box(x1=3, origin="model", score=0.8)
    labels.save(1, Edit(state="draft", boxes=[untouched, box(x1=2), proposed]))
    with Project(small_project.folder, author="bob") as his:
        his.labels.save(1, Edit(boxes=[untouched, box(x1=2.5), proposed]))
    with small_project.workspace.db.read() as session:
        stored = select(AuthorRow.name, BoxRow.origin).join(BoxRow).order_by(BoxRow.x1)
        assert session.execute(stored).all() == [
            ("ann", "drawn"),
            ("bob", "drawn"),
            ("bob", "accepted"),
        ]


def test_a_new_class_asks_for_a_second_look_at_done_images(small_project, labels):
    labels.save(1, Edit(boxes=[box()]))
    labels.save(2, Edit(state="draft", boxes=[box()]))
    bird = small_project.classes.add("bird")
    labels.save(3, Edit())
    assert [card.unchecked for card in labels.cards()] == [[bird], [], []]
    assert (labels.to_recheck(), small_project.status().to_recheck) == ([1], 1)

    labels.save(1, Edit(boxes=[box()]))
    assert (labels.to_recheck(), small_project.status().to_recheck) == ([], 0)
    assert labels.undo(1).unchecked == [bird]
