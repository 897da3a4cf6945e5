"""Leases, sign-off, the people's figures, history and forks, through the Python API."""

import shutil

import pytest
from sqlalchemy import update

from tests.support import box, draw_pictures
from vilod.core.errors import ConflictError, VilodError
from vilod.project.handlers import handlers
from vilod.project.records import Edit
from vilod.project.together import events
from vilod.store.schema import ChangeRow, LeaseRow


@pytest.fixture
def team(small_project):
    return small_project, small_project.acting_as("bo"), small_project.acting_as("cy")


def change_rows(project, statement):
    with project.workspace.db.write() as session:
        session.execute(statement)


def test_each_person_gets_another_image_until_none_is_free(team):
    ann, bo, _ = team
    given = [person.leases.next().image_id for person in team]
    assert sorted(given) == [1, 2, 3]
    assert ann.leases.next().image_id == given[0]
    dee = ann.acting_as("dee")
    assert dee.leases.next() is None
    assert dee.leases.hold(given[1]).holder == "bo"
    dee.leases.release(given[1])
    assert dee.leases.next() is None
    bo.leases.release(given[1])
    assert dee.leases.next().image_id == given[1]


def test_a_lease_keeps_others_out_until_it_expires(team):
    ann, bo, _ = team
    ann.labels.save(1, Edit(state="draft", boxes=[box()]))
    ann.leases.hold(1)
    with pytest.raises(ConflictError, match="ann has"):
        bo.labels.save(1, Edit())
    with pytest.raises(ConflictError, match="ann has"):
        bo.labels.undo(1)
    assert bo.bulk.mark([1], "skipped").left == 1
    change_rows(ann, update(LeaseRow).values(until=1))
    assert bo.leases.hold(1).holder is None
    assert ann.leases.hold(1).holder == "bo"
    bo.labels.save(1, Edit(boxes=[box(2)]))
    assert ann.leases.hold(1).holder is None


def test_an_image_that_is_only_set_aside_goes_to_whoever_has_none(team):
    ann, bo, cy = team
    aside = ann.leases.hold(1, following=True).following
    assert ann.leases.hold(1, following=True).following == aside
    assert bo.leases.next().image_id not in (1, aside)
    assert cy.leases.next().image_id == aside
    assert ann.leases.hold(1, following=True).following is None


def test_copies_and_test_images_are_not_handed_out(team, tmp_path):
    ann = team[0]
    shutil.copytree(tmp_path / "pictures", tmp_path / "copies")
    ann.add(tmp_path / "copies")
    ann.add(draw_pictures(tmp_path / "held", 1, seed=5), split="test")
    cards = [ann.labels.card(person.leases.next().image_id) for person in team]
    assert sorted(card.name for card in cards) == ["00.png", "01.png", "02.png"]
    assert ann.acting_as("dee").leases.next() is None


def test_the_batch_comes_first_and_grows_for_a_team_alone(team, tmp_path):
    ann, bo, _ = team
    ann.add(draw_pictures(tmp_path / "more", 9, seed=1))
    batch = [one.id for one in ann.suggest(2, strategy="random")]
    assert ann.leases.next().image_id == batch[0]
    assert ann.leases.shortfall() == 0
    assert bo.leases.next().image_id == batch[1]
    handlers(ann)["stock"]()
    assert len(ann.suggestions.waiting()) == 6
    assert ann.leases.shortfall() == 0


def test_a_sent_back_image_goes_to_its_labeler_first(team):
    ann, bo, cy = team
    card = bo.labels.save(2, Edit(boxes=[box()]))
    assert [(one.image_id, one.labeler) for one in ann.sign_off.queue().first] == [(2, "bo")]
    ann.sign_off.send_back(2, "The dog is missing", revision=card.revision)
    card = bo.labels.card(2)
    assert (card.state, card.boxes, card.sent_back.reviewer) == ("draft", [box()], "ann")
    assert (ann.sign_off.queue().total, bo.sign_off.sent_back()) == (0, [2])
    assert 2 not in (cy.leases.next().image_id, ann.leases.next().image_id)
    assert bo.leases.next().image_id == 2

    assert bo.labels.save(2, Edit(boxes=[box(), box(2)])).sent_back is None
    assert ann.sign_off.queue("bo").first[0].comment == "The dog is missing"
    assert ann.sign_off.queue("cy").total == 0
    ann.sign_off.approve(2)
    assert ann.sign_off.queue().total == 0
    bo.labels.save(2, Edit(boxes=[box()]))
    assert ann.sign_off.queue().total == 1
    assert bo.rounds.take_back(2).sent_back is None


def test_a_review_needs_the_labels_that_were_seen(team):
    ann, bo, _ = team
    with pytest.raises(VilodError, match="no person has finished"):
        ann.sign_off.approve(1)
    seen = bo.labels.save(1, Edit(boxes=[box()])).revision
    bo.labels.save(1, Edit(boxes=[box(2)]))
    with pytest.raises(ConflictError):
        ann.sign_off.approve(1, revision=seen)
    for comment in (" ", "a\0b", "a" * 2_001):
        with pytest.raises(VilodError, match=r"comment|Say what"):
            ann.sign_off.send_back(1, comment)
    assert ann.sign_off.queue().total == 1


def test_agreement_is_of_the_first_hand_in_with_what_another_approved(team):
    ann, bo, cy = team
    right, far = box(), box(x1=60, x2=90)
    bo.labels.save(1, Edit(boxes=[box(2)]))
    bo.labels.save(1, Edit(boxes=[box(x1=12)]))  # Their own correction, ahead of any review.
    ann.sign_off.send_back(1, "One more")
    bo.labels.save(1, Edit(boxes=[right, far]))
    bo.labels.save(2, Edit(boxes=[box(2)]))
    ann.labels.save(2, Edit(boxes=[right]))
    cy.labels.save(3, Edit())
    for image_id in (1, 2, 2):
        ann.sign_off.approve(image_id)
    cy.sign_off.approve(3)

    people = {person.name: person for person in ann.people()}
    figures = people["bo"]
    assert (figures.finished, figures.approved, figures.sent_back) == (2, 2, 1)
    assert (figures.agreement, figures.agreement_images) == (2 / 5, 2)
    assert (figures.boxes, figures.daily[-1]) == (2, 2)
    assert (people["ann"].reviews, people["ann"].finished) == (3, 0)
    assert (people["cy"].agreement, people["cy"].approved) == (None, 0)
    assert ann.people("bo") == [figures]


def test_the_pace_leaves_out_breaks(team):
    ann = team[0]
    for image_id, at in ((1, 1_000), (2, 1_030), (3, 9_000)):
        ann.labels.save(image_id, Edit())
        change_rows(ann, update(ChangeRow).filter_by(image_id=image_id).values(at=at))
    (person,) = ann.people()
    assert (person.finished, person.active_seconds, person.per_hour) == (3, 30, 120)


def test_history_folds_strokes_and_pages_by_author(team, monkeypatch):
    ann, bo, _ = team
    for x1 in (1, 2):
        bo.labels.save(1, Edit(state="draft", boxes=[box(x1=x1)]))
    bo.labels.save(1, Edit(boxes=[box()]))
    ann.sign_off.send_back(1, "Tighter")
    bo.labels.save(2, Edit(state="skipped"))

    def told(**wanted):
        return [(e.author, e.what, e.changes, e.comment) for e in ann.history(**wanted).events]

    back, finished = ("ann", "sent_back", 1, "Tighter"), ("bo", "finished", 3, "")
    assert told(image_id=1) == [back, finished]
    assert told(author="bo") == [("bo", "skipped", 1, ""), finished]
    monkeypatch.setattr(events, "PAGE", 2)
    assert told()[1] == back
    assert told(before=ann.history().before)[0][:2] == finished[:2]


def test_a_fork_goes_its_own_way_and_outlives_the_project(team, tmp_path):
    ann = team[0]
    ann.add(shutil.make_archive(tmp_path / "zip", "zip", draw_pictures(tmp_path / "up", 1, 7)))
    ann.labels.save(1, Edit(boxes=[box()]))
    ann.leases.hold(2)
    with ann.fork(tmp_path / "mine", strategy="random") as fork:
        fork.acting_as("bo").labels.save(2, Edit(boxes=[box(2)]))
        assert (fork.status().name, fork.status().labeled, ann.status().labeled) == ("mine", 2, 1)
        assert (fork.settings().strategy, ann.settings().strategy) == ("random", "balanced")
        assert fork.image(4).file.path.samefile(ann.image(4).file.path)
        shutil.rmtree(ann.folder / "uploads")
        assert fork.health.check_files() == []
    with ann.fork(tmp_path / "blank", labels=False) as blank:
        assert blank.status().states["unlabeled"] == 4
    with pytest.raises(VilodError, match="not empty"):
        ann.fork(tmp_path / "mine")
    with pytest.raises(VilodError, match="nonsense"):
        ann.fork(tmp_path / "new", strategy="nonsense")
    assert not (tmp_path / "new").exists()
