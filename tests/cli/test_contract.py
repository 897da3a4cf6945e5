import json
import re
from pathlib import Path

from pycocotools.coco import COCO

from tests.learn.tiny_detectors import tiny
from tests.support import draw_pictures, slow


def test_the_loop_with_json_alone_on_standard_output(vilod, animals, tmp_path):
    def run(*arguments):
        result = vilod(*arguments, "--project", "here", "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    sources = {file: file.read_bytes() for file in animals.iterdir()}
    assert run("add", animals, "--no-labels")[0]["added"] == 12
    assert [Path(s["path"]).parent for s in run("suggest", "-n", 3) if s["reason"]] == [animals] * 3
    assert run("add", animals)[0]["labeled"] == 8
    assert run("train", "--from-scratch", "--no-semi-supervised")["version"] == 1
    status = run("index")
    assert (status["images"], status["labeled"], status["boxes"]) == (12, 8, 8)
    assert status["classes"] == ["buffalo", "elephant", "rhino", "zebra"]
    assert (status["embedded"], status["indexed"]) == (12, 12)

    (animals / "broken.jpg").touch()
    assert len(run("predict", tmp_path / "animals", "--out", "new/found.json")["unreadable"]) == 1
    found = COCO(tmp_path / "new" / "found.json")
    assert {animals / image["file_name"] for image in found.imgs.values()} < sources.keys()
    assert {found.cats[a["category_id"]]["name"] for a in found.anns.values() if a["score"]} == {
        "elephant",
        "zebra",
    }

    assert run("export", "--format", "coco", "--out", "set")["images"] == 8
    assert all(file.read_bytes() == content for file, content in sources.items())


def test_an_unreadable_image_is_named_and_the_rest_is_added(vilod, tmp_path):
    (draw_pictures(tmp_path / "pictures", 2) / "broken.jpg").write_text("Not an image.")
    added = vilod("add", "pictures")
    assert added.returncode == 0
    assert "2 new images" in added.stdout
    assert "broken.jpg" in added.stdout
    assert "Images   2 (2 pool" in vilod("status").stdout


def test_a_setting_is_kept(vilod):
    vilod("config", "batch_size=12", "auto_train=false")
    assert {"batch_size=12", "auto_train=False"} < set(vilod("config").stdout.split())


def test_help_imports_nothing_heavy(vilod):
    result = vilod("--help", PYTHONPROFILEIMPORTTIME="1")
    imported = set(re.findall(r"\| +(\w+)", result.stderr))
    assert "typer" in imported
    assert not imported & {"torch", "numpy", "sqlalchemy", "fastapi"}
    assert "suggest" in result.stdout


@slow
def test_a_full_detector_tells_its_time_first(vilod, animals, tmp_path):
    assert vilod("add", animals).returncode == 0
    options = "--weights", tiny("detr", tmp_path), "--side", 64, "--epochs", 2, "--json"
    trained = vilod("train", "--learner", "transformers", *options)
    assert json.loads(trained.stdout)["steps"] == 4
    assert trained.stderr.index("2 epochs of 7 images") < trained.stderr.index("held-out mAP50")
    assert "No training waits" in vilod("train", "--resume").stderr
    assert "Give no others" in vilod("train", "--resume", "--epochs", 9).stderr
