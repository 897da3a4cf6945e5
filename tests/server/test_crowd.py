"""Campaigns with a real model, and simulated volunteers."""

import shutil

import numpy as np
import pytest

from tests.support import eventually, serving, slow
from tests.volunteering import RemoteCrowd, judge_verdicts
from vilod import Project
from vilod.project.campaigns.campaign_records import Campaign, CampaignChange
from vilod.project.campaigns.campaigns import RETIRED
from vilod.project.records import Edit
from vilod.simulation.crowding import NO_LIMITS, Gathering
from vilod.simulation.volunteers import Truth, population

IMAGES, LABELLED = 50, 12


@pytest.fixture
def herds(data, tmp_path):
    """A project in which a few photos are labelled, and the truth about all of them."""
    source, folder = data / "wildlife" / "train", tmp_path / "photos"
    folder.mkdir()
    (folder / "classes.txt").write_text("buffalo\nelephant\nrhino\nzebra\n")
    for photo in sorted((source / "images").iterdir())[::13][:IMAGES]:
        shutil.copy(photo, folder)
        shutil.copy(source / "labels" / f"{photo.stem}.txt", folder)
    with Project(tmp_path / "project") as project:
        project.configure(auto_train=False)
        project.background.pause(True)
        project.add(folder)
        cards = project.labels.cards()
        for index in np.random.default_rng(0).permutation(IMAGES)[LABELLED:]:
            project.labels.save(cards[index].id, Edit(state="unlabeled"))
        yield project, Truth(project, [(card.id, card.boxes) for card in cards])


@slow
def test_simulated_volunteers_work_a_campaign_off_over_http(herds):
    project, truth = herds
    with serving(project.folder) as server:
        wanted = {"title": "Herds", "settings": NO_LIMITS | {"batch": 5, "seed": 0}}
        campaign = Campaign(**server.http.post("/api/campaigns", json=wanted).json())
        crowd = RemoteCrowd(server)
        gathering = Gathering(crowd, campaign, truth, population(13, 0))
        while True:
            eventually(lambda: all(job.kind != "campaign" for job in project.status().jobs))
            if not gathering.work() and not gathering.review(project):
                break
        now = server.http.get(f"/api/campaigns/{campaign.id}").json()
        assert crowd.call("GET", campaign.link).json()["state"] == "ended"
        assert crowd.call("GET", "guessed").status_code == 404
        assert crowd.call("POST", campaign.link, "/tasks", "guessed", json={}).status_code == 401
        for path in ("images/1/file", "campaigns"):
            assert crowd.http.get(f"/api/{path}").status_code == 401

    verdicts = judge_verdicts(project, gathering)
    assert len(verdicts.right) >= 30
    assert np.mean(verdicts.right) >= 0.95 > np.mean(verdicts.majority_of[4])
    assert now["kinds"][0]["answers_per_verdict"] <= 4
    fused, own = np.array(verdicts.fused_iou), np.array(verdicts.honest_iou)
    assert fused[fused > 0].mean() > own[own > 0].mean()
    asked = [(id(g.volunteer), g.image_id, g.task.kind, str(g.task.box)) for g in gathering.given]
    assert len(set(asked)) == len(asked)

    assert now["campaign"]["ending"] == "nothing_informative"
    assert now["images"]["retired"] + now["images"]["learned"] == IMAGES - LABELLED
    first, second = now["rounds"][:2]
    assert (first["detected"], first["learned"]) == (IMAGES - LABELLED, 5)
    assert second["rechecked"] + second["spared"] == first["retired"] > second["detected"]
    assert second["rechecked"] >= 1 and second["model_version"] == 2

    # While a campaign lasts, the worker's own pass leaves retired images alone too.
    project.campaigns.change(campaign.id, CampaignChange(state="paused"))
    project.prelabels.rescore_some(RETIRED)
    retired = project.labels.cards(project.campaigns.images(campaign.id, "retired"))
    assert sum(card.model_version == 1 for card in retired) > len(retired) / 2
