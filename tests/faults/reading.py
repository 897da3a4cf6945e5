"""All that the Python API shows of a stored team and its project, as JSON."""

import json

from pydantic_core import to_json

from vilod.project.reviewing.review_records import ObjectQuery

PROJECT = "scenes"
PASSWORD = "correct horse battery"
HOME = "/stored"
"""Stands for the team's home, wherever that is."""


def read_all(team):
    project = team.projects.open(PROJECT, author="ann")
    campaigns = [campaign.id for campaign in project.campaigns.all()]
    points = project.atlas.points()
    parts = {
        "accounts": team.accounts.all(),
        "members": team.members.of(PROJECT),
        "tokens": team.keys.of("ann"),
        "projects": team.projects.all(),
        "status": project.status().model_dump(exclude={"serials", "jobs"}),
        "settings": project.settings().model_dump(exclude_unset=True),
        "classes": project.classes.all(),
        "images": project.labels.cards(),
        "history": project.history().events,
        "imports": project.imports.all(),
        "versions": project.versions.all(),
        "suggestions": project.suggestions.current(),
        "map": {
            "id": points.id,
            "x": points.x.astype(float).round(5),
            "y": points.y.astype(float).round(5),
            "cluster": [None if number < 0 else number for number in points.cluster.tolist()],
        },
        "similar": project.browsing.similar([1], count=5),
        "objects": [
            project.review.page(ObjectQuery(verdict=verdict))
            for verdict in ("open", "accepted", "rejected")
        ],
        "examples": project.examples.all(),
        "findings": project.audit.report().findings,
        "rest": project.rest.current(),
        "sent_back": project.sign_off.sent_back(),
        "endpoint_keys": project.serving.keys.all(),
        "campaigns": project.campaigns.all(),
        "volunteers": [project.campaigns.volunteers(key) for key in campaigns],
        "disputes": [project.campaigns.disputes(key, everything=True) for key in campaigns],
        "widgets": [project.widgets.of(key) for key in campaigns],
    }
    text = to_json(parts, fallback=lambda array: array.tolist()).decode()
    return json.loads(text.replace(str(team.home), HOME))


def predict(project):
    """The model's confident boxes in one image, from its file."""
    found = project.serving.predict(project.labels.card(1).path, min_score=0.5)
    return json.loads(to_json(found))["objects"]
