import json

import numpy as np
import pytest
from typer.testing import CliRunner

from tests.own import write_export
from tests.support import box
from vilod import VilodError, doctor
from vilod.cli.main import app
from vilod.project import class_deletion
from vilod.project.campaigns.campaign_records import CampaignChange, NewCampaign
from vilod.project.records import Edit
from vilod.project.reviewing.objects import Found
from vilod.project.upkeep import installation
from vilod.store.schema import ModelRow

CAT, DOG = 1, 2
ASIDE = {"x1": 60, "x2": 90}


def boxes(project, image_id):
    return sorted((found.class_id, found.x1) for found in project.labels.card(image_id).boxes)


def test_a_class_goes_with_its_boxes_and_comes_back(small_project, tmp_path):
    project = small_project
    before = project.labels.save(1, Edit(boxes=[box(CAT), box(DOG, difficult=True)]))
    project.labels.save(2, Edit(boxes=[box(DOG)]))
    project.classes.delete(DOG)
    assert (project.status().classes, project.classes.deleted()) == (["cat"], {DOG: "dog"})
    assert (boxes(project, 1), boxes(project, 2)) == ([(CAT, 10)], [])
    assert project.export("coco", tmp_path / "out").boxes == 1
    with pytest.raises(VilodError, match="“dog” was deleted"):
        project.labels.save(3, Edit(boxes=[box(DOG)]))

    assert project.labels.save(3, Edit(boxes=[box(DOG)], revision=0)).boxes == []
    project.labels.save(2, Edit(boxes=[box(CAT, x1=11)]))
    project.classes.restore(DOG)
    assert project.labels.card(1).boxes == before.boxes
    assert boxes(project, 2) == [(CAT, 11)]
    assert sorted(project.labels.to_recheck()) == [2, 3]


def test_restoring_takes_the_boxes_of_its_own_deletion(small_project):
    project = small_project
    project.labels.save(1, Edit(boxes=[box(CAT), box(DOG, **ASIDE)]))
    project.classes.delete(CAT)
    project.labels.save(1, Edit(boxes=[box(DOG, x1=0, x2=5)]))
    project.classes.delete(DOG)
    project.classes.restore(CAT)
    project.classes.restore(DOG)
    assert boxes(project, 1) == [(CAT, 10), (DOG, 0)]
    with pytest.raises(VilodError, match="not a deleted one"):
        project.classes.restore(DOG)


def test_neither_undo_nor_an_old_name_brings_it_back(small_project):
    project = small_project
    project.classes.merge(project.classes.add("hound"), into=DOG)
    project.labels.save(1, Edit(boxes=[box(CAT), box(DOG, **ASIDE)]))
    project.labels.save(1, Edit(boxes=[box(DOG, **ASIDE)]))
    project.classes.delete(DOG)
    project.labels.undo(1)
    assert boxes(project, 1) == [(CAT, 10)]
    assert [project.classes.add(name) for name in ("dog", "hound")] == [4, 5]
    assert project.classes.deleted() == {DOG: "dog (deleted class 2)"}


def test_its_objects_become_other_and_its_examples_rest(small_project):
    project = small_project
    found = Found(np.array([[10.0, 10, 50, 40]]), np.array([0.9]), np.array([DOG]))
    project.objects.add({1: found}, "words")
    project.verdicts.give([1], "accepted")
    project.examples.add(project.labels.card(2).path, "dog")
    project.classes.delete(DOG)
    assert (project.review.summary().other, project.examples.all()) == (1, [])
    project.classes.restore(DOG)
    assert project.review.summary().accepted == len(project.examples.all()) == 1


def test_a_model_that_knows_it_is_set_aside(small_project, tmp_path):
    project = small_project
    project.detector.choose(write_export(tmp_path / "model", ("cat", "dog")))
    project.prelabels.refresh([1])
    project.serving.serve(1)
    with pytest.raises(VilodError, match="Stop serving"):
        project.classes.delete(DOG)
    project.serving.stop()
    project.classes.delete(DOG)
    assert (project.status().model, project.labels.card(1).predictions) == (None, [])
    for use in (project.versions.use, project.serving.serve):
        with pytest.raises(VilodError, match="Version 1 knows the deleted class “dog”"):
            use(1)
    project.classes.restore(DOG)
    assert project.status().model.version == 1

    project.classes.delete(DOG)
    project.index()
    assert {found.class_id for found in project.labels.card(1).predictions} == {CAT}


def test_the_loop_goes_on_without_it(empty_project, animals):
    project = empty_project
    project.add(animals)
    project.train()
    project.classes.delete(project.classes.id_of("elephant"))
    assert project.suggest(2)
    assert not project.train().warm_started
    project.index()
    named = {found.class_id for card in project.labels.cards() for found in card.predictions}
    assert named == {project.classes.id_of("zebra")}
    assert len(project.training_report().versions) == 2


def test_a_campaign_must_be_closed_and_asks_anew(small_project):
    project = small_project
    campaign = project.campaigns.open(NewCampaign(title="Pets")).id
    project.advance_campaigns()
    with pytest.raises(VilodError, match="Close “Pets” first"):
        project.classes.delete(DOG)
    project.campaigns.change(campaign, CampaignChange(state="ended"))
    project.classes.delete(DOG)
    project.campaigns.change(campaign, CampaignChange(state="open"))
    project.advance_campaigns()
    tasks = project.campaigns.disputes(campaign, everything=True).tasks
    assert [[known.name for known in task.question.classes] for task in tasks] == [["cat"]] * 3


def test_the_command(small_project):
    def names(*arguments):
        options = ["classes", *arguments, "--json", "--project", str(small_project.folder)]
        result = CliRunner().invoke(app, options, catch_exceptions=False)
        return [one["name"] for one in json.loads(result.stdout)]

    assert names("--add", "ox", "--rename", "dog", "red fox") == ["cat", "red fox", "ox"]
    assert names("--merge", "ox", "cat") == ["cat", "red fox"]
    assert names("--delete", "red fox") == ["cat"]
    assert names("--restore", "ox") == ["cat", "ox"]
    assert names("--restore", "red fox") == ["cat", "red fox", "ox"]
    with pytest.raises(VilodError, match="No class named “cat”"):
        names("--restore", "cat")


@pytest.mark.parametrize("order", [(CAT, DOG), (DOG, CAT)])
def test_two_classes_on_one_spot_both_come_back(small_project, order):
    small_project.labels.save(1, Edit(boxes=[box(CAT), box(DOG, x1=11)]))
    for class_id in (CAT, DOG):
        small_project.classes.delete(class_id)
    for class_id in order:
        small_project.classes.restore(class_id)
    assert boxes(small_project, 1) == [(CAT, 10), (DOG, 11)]
    assert small_project.labels.to_recheck() == []


@pytest.fixture
def pets(small_project):
    for image_id in (1, 2, 3):
        small_project.labels.save(image_id, Edit(boxes=[box(CAT), box(DOG, **ASIDE)]))
    return small_project


def after_one_image(monkeypatch, act):
    """Each image gets a turn of its own, and `act` comes after the first."""

    def turns(items):
        monkeypatch.undo()
        yield items[:1]
        act()
        yield from ([item] for item in items[1:])

    monkeypatch.setattr(class_deletion, "in_turns", turns)


def stop():
    raise KeyboardInterrupt


@pytest.mark.parametrize("stopped, bare", [("delete", [1]), ("restore", [2, 3])])
@pytest.mark.parametrize("delete_next", [False, True])
def test_a_stop_leaves_no_wrong_label_and_loses_none(pets, stopped, bare, delete_next):
    before = [card.boxes for card in pets.labels.cards()]
    if stopped == "restore":
        pets.classes.delete(DOG)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        after_one_image(patch, stop)
        getattr(pets.classes, stopped)(DOG)
    assert [card.id for card in pets.labels.cards() if len(card.boxes) == 1] == bare
    assert sorted(pets.labels.to_recheck()) == bare
    assert pets.classes.unfinished() == pets.classes.deleted() == {DOG: "dog"}
    with pytest.raises(VilodError, match="“dog” is only partly deleted"):
        pets.classes.delete(CAT)
    if delete_next:
        pets.classes.delete(DOG)
        assert (pets.status().classes, pets.status().boxes) == (["cat"], 3)
    pets.classes.restore(DOG)
    assert [card.boxes for card in pets.labels.cards()] == before
    assert (pets.labels.to_recheck(), pets.classes.deleted()) == ([], {})


def test_the_doctor_tells_of_a_stopped_deletion(pets, monkeypatch):
    monkeypatch.setattr(installation, "runtimes", list)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        after_one_image(patch, stop)
        pets.classes.delete(DOG)
    assert "The class “dog” is partly deleted." in [c.found for c in doctor(pets.folder).checks]


def test_saves_go_on_during_a_deletion(pets):
    redrawn = Edit(boxes=[box(DOG, x1=61, x2=90), box(DOG, x1=0, x2=5)])
    with pytest.MonkeyPatch.context() as patch:
        after_one_image(patch, lambda: [pets.labels.save(key, redrawn) for key in (1, 2)])
        pets.classes.delete(DOG)
    assert [boxes(pets, key) for key in (1, 2, 3)] == [[], [], [(CAT, 10)]]
    pets.classes.restore(DOG)
    assert boxes(pets, 1) == boxes(pets, 2) == [(DOG, 0), (DOG, 61)]
    assert pets.labels.to_recheck() == []


def test_a_deletion_that_is_refused_at_its_end_is_taken_back(pets, tmp_path):
    pets.detector.choose(write_export(tmp_path / "model", ("cat", "dog")))
    with pytest.MonkeyPatch.context() as patch, pytest.raises(VilodError, match="Stop serving"):
        after_one_image(patch, lambda: pets.serving.serve(1))
        pets.classes.delete(DOG)
    assert (pets.status().boxes, pets.labels.to_recheck(), pets.classes.deleted()) == (6, [], {})


@pytest.mark.parametrize("gone", ["file", "detector"])
def test_restoring_brings_back_no_model_that_is_gone(small_project, tmp_path, gone):
    project = small_project
    project.detector.choose(write_export(tmp_path / "model", ("cat", "dog")))
    project.classes.delete(DOG)
    if gone == "detector":
        project.detector.drop()
    else:
        with project.workspace.db.write() as session:
            model = session.get(ModelRow, 1)
            model.summary = model.summary | {"thinned": True}
    project.classes.restore(DOG)
    assert project.status().model is None


def test_a_verdict_can_be_undone_after_its_class_is_gone(small_project):
    project = small_project
    found = Found(np.array([[10.0, 10, 50, 40]]), np.array([0.9]), np.array([DOG]))
    project.objects.add({1: found}, "words")
    project.verdicts.give([1], "accepted", CAT)
    project.classes.delete(DOG)
    assert project.verdicts.undo().changed == [1]
    assert (project.review.summary().other, boxes(project, 1)) == (1, [])
