import shutil

import numpy as np
import pytest

from tests.support import box
from vilod import Project
from vilod.core.errors import NotFoundError, VilodError
from vilod.project.learning.examples import read_lesson
from vilod.project.records import Edit
from vilod.project.reviewing.objects import Found
from vilod.project.reviewing.review_records import Example, ObjectQuery

BOXES = np.array([[10, 10, 50, 40], [60, 10, 90, 40], [10, 50, 40, 75]], float)
CAT, DOG, OTHER = 1, 2, 3


@pytest.fixture
def project(small_project):
    """Image 1 has the objects 1 (cat), 2 (dog) and 3 (other). Nothing was found in image 2."""
    found = Found(BOXES, np.array([0.9, 0.6, 0.5]), np.array([1, 2, 0]))
    small_project.objects.add({1: found, 2: Found(BOXES[:0], np.empty(0))}, "words")
    return small_project


def listed(project, **wanted):
    return [found.id for found in project.review.page(ObjectQuery(**wanted)).objects]


def ready(project, **more):
    return [image.id for image in project.finishing.page(**more).images]


def test_pages_go_by_class_and_hide_other(project):
    doubtful = Found(BOXES[:1], np.array([0.2]), np.array([1]), similarities=np.array([0.8]))
    project.objects.add({3: doubtful}, "examples")
    assert listed(project) == listed(project, order="similarity") == [4, CAT, DOG]
    assert listed(project, order="certainty", offset=1, limit=1) == [4]
    assert listed(project, other=True) == [OTHER]
    assert listed(project, ids=[OTHER, 99, CAT]) == [OTHER, CAT]
    summary = project.review.summary()
    assert (summary.open, summary.other, summary.ready) == ({1: 2, 2: 1}, 1, 1)


def test_accepting_writes_a_box_into_a_draft(project):
    project.verdicts.give([CAT], "accepted", class_id=2)
    with Project(project.folder) as again:
        card = again.labels.card(1)
    assert (card.state, card.boxes) == ("draft", [box(2, origin="accepted", score=0.9)])
    assert [pending.x1 for pending in card.pending] == [60]
    assert ready(project) == [2]


def test_a_verdict_shows_in_its_images_history(project):
    project.verdicts.give([CAT], "accepted")
    assert [event.kind for event in project.history(image_id=1).events] == ["verdict"]


def test_undo_goes_back_verdict_by_verdict(project):
    project.labels.save(1, Edit(state="draft", boxes=[box(origin="model")]))
    before = project.labels.card(1).boxes
    project.verdicts.give([CAT], "accepted", 2)
    project.verdicts.give([CAT, DOG], "rejected")
    assert project.labels.card(1).boxes == []
    assert project.verdicts.undo().changed == [CAT, DOG]
    assert [(b.class_id, b.origin) for b in project.labels.card(1).boxes] == [(2, "accepted")]
    project.verdicts.undo()
    assert project.labels.card(1).boxes == before
    assert listed(project, class_id=1) == [CAT]
    with pytest.raises(NotFoundError):
        project.verdicts.undo()


def test_undo_spares_a_later_verdict_and_restores_the_state(project):
    first = project.verdicts.give([CAT], "accepted").step
    project.verdicts.undo(first)
    assert project.labels.card(1).state == "unlabeled"
    second = project.verdicts.give([CAT], "accepted").step
    project.verdicts.give([CAT], "rejected")
    assert project.verdicts.undo(second).left == [CAT]


def test_a_refused_verdict_changes_nothing(project):
    with pytest.raises(VilodError, match="needs a class"):
        project.verdicts.give([CAT, OTHER], "accepted")
    with pytest.raises(NotFoundError):
        project.verdicts.give([CAT], "accepted", 9)
    assert (project.labels.card(1).revision, listed(project)) == (0, [CAT, DOG])


def test_a_persons_box_is_never_doubled_or_removed(project):
    drawn = box(2, x1=12)
    project.labels.save(1, Edit(state="draft", boxes=[drawn]))
    assert listed(project, verdict="accepted", class_id=2) == [CAT]
    for verdict in ("accepted", "rejected"):
        assert project.verdicts.give([CAT], verdict).left == [CAT]
    assert project.labels.card(1).boxes == [drawn]
    project.labels.undo(1)
    assert CAT in listed(project)
    project.labels.save(3, Edit(state="draft", boxes=[drawn]))
    assert project.objects.add({3: Found(BOXES, np.ones(3))}, "words") == 2


def test_finishing_holding_back_and_undoing(project):
    project.verdicts.give([CAT], "accepted")
    project.verdicts.give([DOG], "rejected")
    seen = project.finishing.page().images
    assert [(image.id, len(image.boxes), image.other) for image in seen] == [(1, 1, 1), (2, 0, 0)]
    project.finishing.hold_back([2])
    assert (ready(project), ready(project, held_back=True)) == ([1], [2])

    change = project.finishing.finish(seen[:1])
    assert (project.labels.card(1).state, listed(project, other=True)) == ("done", [])
    assert project.verdicts.give([CAT], "rejected").left == [CAT]
    project.bulk.undo(change.changed)
    assert ready(project) == [1]
    assert project.finishing.finish(seen[:1]).left == 1, "it has changed since it was seen"


def test_a_draft_teaches_its_verdicts_and_no_background(project):
    project.verdicts.give([CAT], "accepted")
    project.verdicts.give([DOG], "rejected")
    project.verdicts.give([OTHER], "unsure")
    assert read_lesson(project.library).images == []
    labels = read_lesson(project.library, drafts=True).labels[1]
    assert np.array_equal(np.vstack([labels.boxes, labels.rejected, labels.ignored]), BOXES)
    assert not labels.checked.any()

    project.finishing.finish(project.finishing.page().images)
    labels = read_lesson(project.library).labels[1]
    assert labels.checked.all()
    assert np.array_equal(np.vstack([labels.boxes, labels.ignored]), BOXES[[0, 2]])


def test_model_labels_take_an_image_out_of_the_review(project):
    with project.workspace.db.write() as session:
        for image_id in (1, 2):
            project.workspace.image(session, image_id).vouched = True
    assert listed(project) == ready(project) == []
    assert project.verdicts.give([CAT], "accepted").left == [CAT]


def test_held_out_images_get_no_objects_and_guide_no_search(small_project, tmp_path):
    small_project.add(tmp_path / "pictures" / "00.png", split="test")
    assert small_project.objects.add({1: Found(BOXES, np.ones(3))}, "words") == 0
    with pytest.raises(VilodError, match="held out"):
        small_project.likeness.ask(Example(image_id=1, x1=0, y1=0, x2=9, y2=9))


def test_a_copy_of_a_test_image_guides_no_search(small_project, tmp_path):
    shutil.copyfile(tmp_path / "pictures" / "00.png", tmp_path / "copy.png")
    small_project.add(tmp_path / "copy.png", split="test")
    assert small_project.labels.card(1).split == "pool"
    with pytest.raises(VilodError, match="held out"):
        small_project.likeness.ask(Example(image_id=1, x1=0, y1=0, x2=9, y2=9))


def test_the_model_learns_from_drafts_but_is_measured_without_them(empty_project, animals):
    project = empty_project
    project.add(animals)
    first = project.train()
    assert project.review_prelabels().images == 4
    # The zebras get a class that no done image has.
    okapi = project.classes.add("okapi")
    zebra = next(known.id for known in project.classes.all() if known.name == "zebra")
    zebras = project.review.page(ObjectQuery(class_id=zebra)).objects
    project.verdicts.give([found.id for found in zebras], "accepted", okapi)
    second = project.train()
    assert (second.images, second.quality.boxes) == (first.images, first.quality.boxes)
    assert okapi not in second.class_quality
    found = project.versions.load().model.predict([project.image(zebras[0].image_id)])[0]
    assert found.probabilities[0, -1] > 0.2
