import json

import numpy as np
import pytest
from typer.testing import CliRunner

from tests.own import write_export
from tests.support import box
from vilod import VilodError
from vilod.cli.main import app
from vilod.project.campaigns.campaign_records import CampaignChange, NewCampaign
from vilod.project.records import Edit
from vilod.project.reviewing.objects import Found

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
