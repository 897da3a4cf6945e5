import json
import shutil
import subprocess

import pytest

from tests.safari import ELEPHANT, ZEBRA
from tests.support import VILOD, box
from vilod.core.errors import VilodError
from vilod.project.records import Edit


def vouched(project):
    return [card for card in project.labels.cards() if card.vouched]


def test_sure_images_get_model_labels_and_herds_lead_the_queue(safari):
    run = safari.rest.label(0.9)
    cards = vouched(safari)
    assert run.accepted == run.standing == len(cards) >= 6
    assert run.accepted + run.queued == 10
    assert run.expected_precision >= 0.9
    assert {(card.state, *(b.origin for b in card.boxes)) for card in cards} == {("draft", "model")}
    assert [safari.labels.card(one.id).name[:4] for one in run.queue[:2]] == ["herd", "herd"]
    offer = next(one for one in safari.rest.offers().offers if one.precision == 0.9)
    assert (offer.accepted, offer.review_seconds) == (run.accepted, run.review_seconds)

    safari.labels.save(run.queue[0].id, Edit(boxes=[box(ZEBRA)]))
    later = safari.rest.current()
    assert later.queue == run.queue[1:]
    assert 0 < later.review_seconds < run.review_seconds


def test_model_labels_are_not_a_persons(safari, tmp_path):
    before = safari.status()
    safari.suggest(10, strategy="random")
    run = safari.rest.label(0.9)
    after, queue = safari.status(), {one.id for one in run.queue}
    assert (after.labeled, after.boxes) == (before.labeled, before.boxes)
    assert after.model_labeled == run.accepted
    assert set(safari.suggestions.waiting()) == queue
    assert {one.id for one in safari.suggest(10, strategy="random")} == queue
    assert safari.train().images == before.labeled
    assert safari.export("coco", tmp_path / "people").images == before.labeled
    both = safari.export("coco", tmp_path / "both", model_labels=True)
    assert both.images == before.labeled + run.accepted

    shutil.copytree(tmp_path / "truth", tmp_path / "photos", dirs_exist_ok=True)
    safari.add(tmp_path / "photos")
    assert (safari.status().labeled, safari.status().model_labeled) == (28, 0)


def test_unchecked_labels_leave_a_run_alone(safari, tmp_path):
    run = safari.rest.label(0.9)
    for label in (safari.label_found, lambda: safari.autolabel("zebra")):
        with pytest.raises(VilodError, match="Undo that run first"):
            label()
    assert safari.rest.current() == run
    (note,) = safari.export("coco", tmp_path / "out").notes
    assert "their labels are a model's" in note


def test_undo_and_a_new_run_keep_what_a_person_did(safari):
    begun = next(card for card in safari.labels.cards() if card.name == "one-14.jpg")
    draft = safari.labels.save(begun.id, Edit(state="draft", boxes=[box()]))
    run = safari.rest.label(0.9)
    assert (begun.id, "A draft to finish") in [(one.id, one.reason) for one in run.queue]
    finished, edited, *untouched = vouched(safari)
    finished = safari.labels.save(finished.id, Edit(boxes=finished.boxes))
    edited = safari.labels.save(edited.id, Edit(state="draft", boxes=[]))
    assert safari.rest.label(0.9).accepted == len(untouched)

    assert safari.rest.undo() == len(untouched)
    assert safari.rest.current() is None
    for card in (draft, finished, edited):
        now = safari.labels.card(card.id)
        assert (now.state, now.boxes) == (card.state, card.boxes)
    for card in safari.labels.cards([card.id for card in untouched]):
        assert (card.state, card.boxes, card.vouched) == ("unlabeled", [], False)
    with pytest.raises(VilodError, match="no change to undo"):
        safari.labels.undo(untouched[0].id)


def test_the_check_compares_accepted_labels_with_the_persons(safari):
    safari.rest.label(0.9)
    check = safari.rest.resize_check(5).check
    assert (len(check.waiting), check.precision) == (5, None)
    right, renamed, added, skipped, _ = safari.labels.cards(check.waiting)
    other = {"class_id": ELEPHANT + ZEBRA - renamed.boxes[0].class_id}
    safari.labels.save(right.id, Edit(boxes=right.boxes))
    safari.labels.save(renamed.id, Edit(boxes=[renamed.boxes[0].model_copy(update=other)]))
    safari.labels.save(added.id, Edit(boxes=[*added.boxes, box(x2=20, y2=20)]))
    safari.labels.save(skipped.id, Edit(state="skipped"))
    check = safari.rest.current().check
    assert (check.checked, check.skipped, len(check.waiting)) == (3, 1, 1)
    assert (check.precision.value, check.recall.value) == pytest.approx((2 / 3, 2 / 4))
    assert check.precision.low < 0.4 < 0.9 < check.precision.high


def test_too_few_labels_and_a_precision_out_of_range_are_refused(small_project):
    small_project.labels.save(1, Edit(boxes=[box()]))
    assert "Label 9 more" in small_project.rest.offers().obstacle
    with pytest.raises(VilodError, match="Too few labels"):
        small_project.rest.label()
    for precision in (95, 1, float("nan")):
        with pytest.raises(VilodError, match="below 1"):
            small_project.rest.label(precision)


def test_the_commands(safari):
    def vilod(*arguments):
        command = [*VILOD, *arguments, "--project", safari.folder, "--json"]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    accepted = vilod("autolabel", "--precision", "0.9")["accepted"]
    assert accepted == len(vouched(safari)) > 0
    assert vilod("autolabel", "--undo") == {"images": accepted}
    card = next(card for card in safari.labels.cards() if card.state == "done")
    safari.labels.save(card.id, Edit(boxes=card.boxes * 2))
    worst = vilod("audit")[0]
    assert (worst["path"], worst["kind"]) == (card.path, "doubled")
    vilod("audit", "--fix", str(worst["id"]))
    assert safari.labels.card(card.id).boxes == card.boxes
