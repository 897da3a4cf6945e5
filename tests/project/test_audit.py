import shutil

import numpy as np
import pytest

from tests.safari import spoil
from tests.support import box
from vilod.core import boxes as geometry
from vilod.core.errors import ConflictError, VilodError
from vilod.project.records import Edit


def corners(boxes):
    return np.array([(one.x1, one.y1, one.x2, one.y2) for one in boxes])


def test_each_kind_is_found_fixed_and_undone(safari):
    spoiled = spoil(safari)
    findings = safari.audit.run()[:4]
    assert {one.kind: one.image_id for one in findings} == {k: c.id for k, c in spoiled.items()}
    for finding in findings:
        (true,), wrong = spoiled[finding.kind].boxes, safari.labels.card(finding.image_id)
        safari.audit.fix(finding.id)
        safari.audit.fix(finding.id)  # Sent twice, after a lost answer.
        card = safari.labels.card(finding.image_id)
        assert (card.state, [one.class_id for one in card.boxes]) == ("done", [true.class_id])
        assert geometry.iou(corners(card.boxes), corners([true])) > 0.8
        later = box(x2=20, y2=20)
        safari.labels.save(card.id, Edit(boxes=[later, *card.boxes]))
        safari.audit.reopen(finding.id)
        now = safari.labels.card(card.id).boxes
        assert sorted(map(repr, now)) == sorted(map(repr, [later, *wrong.boxes]))


def test_a_dismissed_finding_stays_dismissed(safari):
    spoil(safari)
    dismissed = safari.audit.run()
    for finding in dismissed:
        safari.audit.dismiss(finding.id)
    safari.train(seed=5, from_scratch=True)
    again = {(one.image_id, one.kind) for one in safari.audit.run()}
    assert not again & {(one.image_id, one.kind) for one in dismissed}
    safari.audit.reopen(safari.audit.report().last_settled)
    assert dismissed[-1] in safari.audit.report().findings


def test_a_finding_goes_when_a_person_has_changed_its_boxes(safari):
    spoiled = spoil(safari)
    findings = safari.audit.run()[:4]
    for card in spoiled.values():
        safari.labels.save(card.id, Edit(boxes=card.boxes))
    report = safari.audit.report()
    assert report.outdated
    for finding in findings:
        assert finding not in report.findings
        with pytest.raises(ConflictError):
            safari.audit.fix(finding.id)


def test_it_trains_again_unless_the_detections_are_held_out(safari):
    for _ in range(2):
        safari.audit.run()
    assert len(safari.versions.all()) == 1
    safari.train()
    safari.versions.use(1)
    safari.audit.run()
    assert safari.status().model.version == 3


def test_without_labels_it_says_so(small_project):
    assert small_project.audit.report().images is None
    with pytest.raises(VilodError, match="nothing to learn from"):
        small_project.audit.run()


def test_a_copy_of_a_test_image_is_not_audited(safari, tmp_path):
    card = spoil(safari)["doubled"]
    shutil.copyfile(card.path, tmp_path / "copy.jpg")
    safari.add(tmp_path / "copy.jpg", split="test")
    assert card.id not in {finding.image_id for finding in safari.audit.run()}
    assert safari.audit.report().images == 17
