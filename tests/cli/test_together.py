"""The commands for several people, and the one for the prediction endpoint."""

import json

import pytest
from typer.testing import CliRunner

from tests.support import box
from vilod.cli.main import app
from vilod.project.records import Edit


@pytest.fixture
def run(small_project):
    def run(*arguments):
        options = [*map(str, arguments), "--project", str(small_project.folder)]
        return CliRunner().invoke(app, options, catch_exceptions=False).stdout

    return run


def test_sign_off_people_history_and_fork(small_project, run, tmp_path):
    for image_id in (1, 2):
        small_project.labels.save(image_id, Edit(boxes=[box()]))
    assert "2 images to review" in run("sign-off")
    run("sign-off", "--approve", 1)
    assert "0 images to review" in run("sign-off", "--send-back", 2, "--comment", "Too\nloose")
    assert "sent back\t2\t01.png\tToo loose" in run("history", "--image", 2)
    assert "1 approved\t1 sent back\t100% agreement" in run("people")
    assert json.loads(run("fork", tmp_path / "fork", "--json"))["labeled"] == 1


def test_serving_settings_and_keys(small_project, run):
    small_project.serving.keys.admit(run("serving", "--new-key", "gate").strip())
    text = run("serving", "--keep", "--quota", 7)
    assert "Keeping is on: 0 of 7" in text
    assert "gate\t1 request" in text
    assert json.loads(run("serving", "--revoke-key", 1, "--json"))["keys"] == []
