"""The prediction endpoint's use cases, on real photos."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

from tests.safari import ELEPHANT, ZEBRA, photos
from vilod.core.arrays import unit_rows
from vilod.core.errors import ConflictError, NotFoundError, SignInError, ThrottledError, VilodError
from vilod.jobs.queue import BACKGROUND
from vilod.jobs.worker import Worker
from vilod.media.images import probe
from vilod.project.background import PRIORITIES
from vilod.project.handlers import handlers
from vilod.project.mapping.map_records import ImageFilter
from vilod.project.records import Edit
from vilod.project.serving import keys, questions
from vilod.project.serving.records import BusyError
from vilod.select.newcomers import is_uncertain, novelty_limit


@pytest.fixture
def served(safari):
    safari.index()
    safari.serving.serve(safari.train().version)
    return safari


def test_doubt_and_novelty():
    judged = [is_uncertain(np.array(s), 0.25, 0.7) for s in ([], [0.02], [0.2], [0.5], [0.9, 0.1])]
    assert judged == [False, False, True, True, False]
    spread = unit_rows(np.random.default_rng(0).normal(1, 0.5, (200, 32)))
    nearest = np.sort(spread @ spread.T)[:, -2]
    assert (nearest < novelty_limit(spread, 0.985)).sum() == 20
    assert novelty_limit(spread[[0, 0, 0]], 0.985) == novelty_limit(spread[:0], 0.985) == 0.985


def test_a_key_has_its_own_rate_and_can_be_revoked(small_project, monkeypatch):
    serving = small_project.serving
    serving.configure(per_minute=2)
    door, gate = serving.keys.add("door"), serving.keys.add("gate")
    for key in (door, door, gate):
        serving.keys.admit(key.key)
    with pytest.raises(ThrottledError, match="2 requests a minute"):
        serving.keys.admit(door.key)
    monkeypatch.setattr(keys, "MINUTE", 0)
    serving.keys.admit(door.key)
    serving.keys.revoke(gate.id)
    with pytest.raises(SignInError):
        serving.keys.admit(gate.key)
    assert [(key.name, key.requests) for key in serving.keys.all()] == [("door", 3)]
    with pytest.raises(VilodError, match="quota"):
        serving.configure(quota=0)
    with pytest.raises(NotFoundError):
        serving.serve(1)
    with pytest.raises(ConflictError, match="No model is served"):
        serving.ask(b"")


def test_the_answer_is_that_of_predict_and_leaves_nothing(served, data, tmp_path, cache):
    turned = tmp_path / "turned.jpg"
    with Image.open(photos(data, "3", 20, 1)[0][0]) as photo:
        exif = Image.Exif()
        exif[0x0112], exif[0x010E] = 6, str(tmp_path)  # The text makes it new to a kept cache.
        photo.transpose(Image.Transpose.ROTATE_90).save(turned, exif=exif)
        size = photo.size
    answer = served.serving.predict(turned)
    assert ((answer.width, answer.height), answer.kept) == (size, None)
    assert served.status().images == 28
    assert not list(cache.glob(f"features/*/*/{probe(turned).digest}"))

    served.predict(turned, tmp_path / "found.json")
    (expected,) = json.loads((tmp_path / "found.json").read_text())["annotations"]
    (found,) = answer.objects
    assert found.name == "zebra"
    assert [found.x1, found.y1, found.score] == pytest.approx(
        [*expected["bbox"][:2], expected["score"]], abs=0.02
    )


def test_a_sender_is_not_kept_waiting_without_a_worker(served, monkeypatch):
    photo = served.image(1).file.path.read_bytes()
    monkeypatch.setattr(questions, "WAIT_SECONDS", 0)
    with pytest.raises(BusyError, match="no answer"):
        served.serving.ask(photo)
    monkeypatch.setattr(questions.LIMITS, "waiting", 0)
    with pytest.raises(BusyError, match="waiting already"):
        served.serving.ask(photo)
    assert not any(served.folder.glob(".scratch/*"))


def test_novel_images_are_kept_once_under_the_quota(served, data, tmp_path):
    serving = served.serving
    serving.configure(keep=True, quota=5, uncertain_below=0)
    assert served.settings().bounded_rounds
    rhino = next(p for p, _ in photos(data, "2", 0, 5) if serving.predict(p).kept == "novel")
    assert serving.predict(photos(data, "1", 21, 1)[0][0]).kept is None

    serving.configure(uncertain_below=1)
    Image.open(rhino).save(tmp_path / "again.png")
    for copy in (rhino, tmp_path / "again.png", served.labels.card(3).path):
        assert serving.predict(copy).kept is None
    reasons = [serving.predict(photo).kept for photo, _ in photos(data, "1", 20, 5)]
    assert "uncertain" in reasons
    assert [bool(reason) for reason in reasons] == [True] * 4 + [False]

    kept = serving.kept.summary()
    assert (kept.total, len(kept.waiting), len(kept.held_out_waiting)) == (5, 4, 1)
    batch = served.suggest(9, within=ImageFilter(kept=True))
    assert {one.id for one in batch} == set(kept.waiting)
    worker = Worker(served.background.queue)
    worker.handlers = {"place": handlers(served)["place"]}
    for kind in set(PRIORITIES) - {"place"}:
        served.background.queue.cancel(kind)
    assert worker.run_next(BACKGROUND + 1)  # As in the middle of a long training.
    assert served.atlas.summary().kept == len(kept.waiting)
    assert served.browsing.find(ImageFilter(kept=True)).id == sorted(kept.waiting)
    assert served.health.check_files() == []

    served.labels.save(kept.waiting[0], Edit())
    assert serving.kept.discard() == 4
    assert len(list(served.folder.glob("kept/*/*"))) == serving.kept.summary().total == 1


def test_a_version_is_promoted_only_if_no_worse_on_unseen_labels(served, data, tmp_path):
    serving, held = served.serving, tmp_path / "held"
    done = [card for card in served.labels.cards() if card.state == "done"]
    for card in done:
        swapped = card.boxes[0].model_copy(
            update={"class_id": ELEPHANT + ZEBRA - card.boxes[0].class_id}
        )
        served.labels.save(card.id, Edit(boxes=[swapped]))
    worse = served.train().version
    held.mkdir()
    (held / "classes.txt").write_text("elephant\nzebra\n")
    for photo, labels in photos(data, "1", 20, 5) + photos(data, "3", 20, 5):
        shutil.copy(photo, held)
        text = labels.read_text()
        (held / labels.name).write_text(str("13".index(text[0])) + text[1:])
    served.add(held, split="test")
    with pytest.raises(VilodError, match="there are 0"):
        serving.serve(worse)

    served.add(held, split="val")
    serving.ask_to_serve(worse)
    worker = Worker(served.background.queue)
    worker.handlers = handlers(served)
    worker.run_next()
    (trial,) = serving.state().trials
    assert (trial.promoted, trial.images, serving.state().version) == (False, 10, 1)
    assert trial.map < 0.5 < trial.served_map
    assert serving.serve(worse, force=True) is None
    for card in done:
        served.labels.undo(card.id)
    better = served.train().version
    assert serving.due() is None
    serving.configure(auto_promote=True)
    served.background.submit("train")
    while worker.run_next():
        pass
    assert (serving.state().version, serving.due()) == (better, None)

    # Both versions have learned from these, so holding them out now gives a trial nothing.
    served.add(tmp_path / "photos", split="val")
    assert (served.status().splits["val"], serving.state().held_out) == (38, 10)
