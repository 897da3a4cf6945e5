"""What keeps a large project quick, with the limits lowered so that a small one reaches them."""

import shutil
import subprocess
import sys
from itertools import pairwise
from types import SimpleNamespace

import pytest
from sqlalchemy import event

from tests.support import box, draw_pictures, slow
from vilod.core.errors import NotFoundError
from vilod.project import class_merging, turns
from vilod.project.campaigns import members
from vilod.project.campaigns.campaign_records import CampaignSettings, NewCampaign
from vilod.project.data import copies, duplicates, sketching
from vilod.project.data.whereabouts import file_problems
from vilod.project.records import Edit
from vilod.project.reviewing import review
from vilod.store.schema import ImageRow


@pytest.fixture
def project(small_project, monkeypatch):
    monkeypatch.setattr(turns, "BATCH", 1)
    return small_project


@pytest.mark.parametrize("seconds", [0.0001, 0.0005])
def test_turns_are_as_long_whatever_an_item_costs(monkeypatch, seconds):
    now, pauses, seen = [0.0], [], []
    clock = SimpleNamespace(perf_counter=lambda: now[0], sleep=lambda _: pauses.append(now[0]))
    monkeypatch.setattr(turns, "time", clock)
    for batch in turns.in_turns(range(20_000)):
        now[0] += seconds * len(batch)
        seen += batch
    assert seen == list(range(20_000))
    held = [b - a for a, b in pairwise(pauses[1:])]
    assert held == pytest.approx([turns.TURN_SECONDS] * len(held), rel=0.01) != []


def test_an_edit_during_a_merge_is_merged_and_unmerged_too(project, monkeypatch):
    def interrupted(ids):
        for batch in turns.in_turns(ids):
            yield batch
            for image_id in (1, 3):
                project.labels.save(image_id, Edit(boxes=[box(dog, x1=20)]))

    def classes_shown():
        return [b.class_id for card in project.labels.cards() for b in card.boxes]

    dog = project.classes.add("dog")
    for image_id in (1, 2):
        project.labels.save(image_id, Edit(boxes=[box(dog)]))
    with monkeypatch.context() as patch:
        patch.setattr(class_merging, "in_turns", interrupted)
        project.classes.merge(dog, 1)
    assert classes_shown() == [1] * 3
    project.classes.unmerge(dog)
    assert classes_shown() == [dog] * 3


def test_an_unknown_image_stops_a_bulk_change_before_its_first_turn(project):
    with pytest.raises(NotFoundError, match="no image 9"):
        project.bulk.mark([1, 2, 9], "skipped")
    assert project.status().states["skipped"] == 0
    assert len(project.bulk.undo(project.bulk.mark([1, 2, 3], "skipped").changed).changed) == 3


def test_duplicates_are_compared_in_slices_kept_and_paged(
    each_database, project, tmp_path, monkeypatch
):
    def page(*window):
        return duplicates.read_duplicates(project.workspace, *window)

    monkeypatch.setattr(duplicates, "AT_ONCE", 0)
    monkeypatch.setattr(duplicates, "ENDS", 1)
    monkeypatch.setattr(sketching, "SLICE", 4)
    project.add(shutil.copytree(tmp_path / "pictures", tmp_path / "again"))
    project.add(shutil.copy(tmp_path / "again" / "02.png", tmp_path), split="test")
    waiting = [page().waiting]
    while project.health.compare_some():
        waiting.append(page().waiting)
    assert waiting == [7, 1, 1]

    with monkeypatch.context() as patch:
        patch.delattr(copies, "near_pairs")
        (leak,), rest = page(0, 1).groups, page(1, 5)
    assert (leak.size, [image.split for image in leak.images]) == (3, ["pool", "test"])
    assert (rest.total, rest.exact, len(rest.groups), rest.waiting) == (3, 3, 2, 0)

    project.imports.undo(project.imports.all()[0].id)
    assert page().waiting == 1
    assert project.health.duplicates().leaked == {"val": 0, "test": 0}
    shutil.rmtree(project.folder / copies.FOLDER)
    assert project.health.duplicates().total == 3


def test_file_problems_come_in_pages(project, tmp_path):
    shutil.rmtree(tmp_path / "pictures")
    assert len(project.health.check_files()) == 3
    assert [problem.id for problem in file_problems(project.workspace, 1, 1)] == [2]


def test_an_import_and_an_export_read_only_the_images_that_concern_them(project, tmp_path):
    def note(row, _):
        read.add(row.id)

    read = set()
    project.labels.save(2, Edit(boxes=[box()]))
    (new := draw_pictures(tmp_path / "new", 1, seed=5) / "00.png").write_bytes(
        new.read_bytes() + bytes(500)
    )
    event.listen(ImageRow, "load", note)
    try:
        project.add(new)
        project.export("coco", tmp_path / "out")
    finally:
        event.remove(ImageRow, "load", note)
    assert read == {2, 4}


def test_a_campaign_takes_a_large_pool_a_part_at_a_time(each_database, project, monkeypatch):
    monkeypatch.setattr(members, "MOST_WAITING", 1)
    key = project.campaigns.open(NewCampaign(title="Cats", settings=CampaignSettings())).id
    (first,) = project.campaigns.images(key, "waiting")
    project.labels.save(first, Edit(state="skipped"))
    while project.campaigns.advance_some(train=lambda: None):
        pass
    (second,) = project.campaigns.images(key, "marking")
    assert second != first


@slow
def test_prelabels_are_collected_up_to_a_limit(safari, monkeypatch):
    monkeypatch.setattr(review, "MAX_COLLECTED", 4)
    safari.train()
    collected = safari.review_prelabels()
    assert (collected.images, collected.left, collected.waiting) == (4, 6, 0)


def test_opening_a_project_loads_no_library_that_only_some_commands_need():
    code = "import sys; from vilod import Project; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy.special", "scipy.sparse", "sklearn", "torch"} & set(loaded)
