"""Samples, pages and selections, on made-up embeddings and places."""

import numpy as np
import pytest
from sqlalchemy import update

from benchmarks import synthetic
from tests.support import box
from vilod import Project
from vilod.atlas import layout
from vilod.project.mapping import browsing
from vilod.project.mapping.map_records import (
    PAGE,
    ImageFilter,
    Layout,
    MapView,
    SelectionStep,
    Window,
)
from vilod.project.records import Edit
from vilod.store.schema import ImageRow, PointRow

IMAGES, DONE = 6_000, 5
LEFT = [(-9, -9), (0, -9), (0, 9), (-9, 9)]
TOP = [(-9, -9), (9, -9), (9, 0), (-9, 0)]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(synthetic, "DONE", DONE)
    synthetic.build(tmp_path / "project", IMAGES, model=False)
    with Project(tmp_path / "project") as project:
        yield project


def ids(project, **conditions):
    return project.browsing.ids(ImageFilter(**conditions)).tolist()


def test_a_narrower_window_keeps_its_points_and_gains_more(project):
    everything = project.atlas.points()
    whole = project.atlas.points(MapView(most=500, filter=ImageFilter(name="frame-000099")))
    assert (whole.in_view, len(everything.id)) == (IMAGES, IMAGES)
    assert 500 <= len(whole.id) <= 500 + DONE + 10
    assert set(range(1, DONE + 1)) < set(whole.id), "labelled images are rare, and all show"
    assert whole.id[whole.matches].tolist() == list(range(990, 1_000))
    assert (whole.x < 0).mean() == pytest.approx((everything.x < 0).mean(), abs=0.07)

    whole = project.atlas.points(MapView(most=500))
    left = project.atlas.points(MapView(most=500, window=Window(x1=-9, y1=-9, x2=0, y2=9)))
    assert set(whole.id[whole.x < 0]) < set(left.id)
    assert (left.in_view, left.x.max() <= 0) == ((everything.x <= 0).sum(), True)
    hidden = project.atlas.points(MapView(most=500, hidden=["unlabeled"]))
    assert hidden.id.tolist() == list(range(1, DONE + 1))


def test_lassos_add_up_and_are_listed_in_pages(project):
    points = project.atlas.points()
    steps = [SelectionStep(polygon=LEFT), SelectionStep(polygon=TOP, remove=True)]
    assert ids(project, steps=steps) == points.id[(points.x < 0) & (points.y > 0)].tolist()

    either = ImageFilter(steps=[SelectionStep(polygon=LEFT), SelectionStep(polygon=TOP)])
    expected = points.id[(points.x < 0) | (points.y < 0)].tolist()
    pages = [project.browsing.find(either, start, PAGE) for start in range(0, IMAGES + 1, PAGE)]
    assert [key for page in pages for key in page.id] == expected
    waiting = sum(key > DONE for key in expected)
    assert {(page.total, page.waiting) for page in pages} == {(len(expected), waiting)}


def test_filters_follow_new_names_and_boxes(project):
    assert ids(project, name="ÅNGSTRÖM") == ids(project, name=".jpgcamera") == []
    assert ids(project, class_id=2) == [1, 4]
    with project.workspace.db.write() as session:
        session.execute(update(ImageRow).filter_by(id=77).values(name="ångström.jpg"))
    project.labels.save(1, Edit(boxes=[box(1)]))
    project.labels.save(99, Edit(boxes=[box(1), box(1, x2=60), box(2, x2=70)]))
    assert (ids(project, name="ÅNGSTRÖM"), ids(project, class_id=2)) == ([77], [4, 99])


def test_a_sweep_spares_done_images_and_its_undo_spares_later_work(project):
    wanted, parts, after = ImageFilter(ids=list(range(1, PAGE + 51))), [], 0
    while after is not None:
        parts.append(project.sweep.mark(wanted, "skipped", after))
        after = parts[-1].after
    assert [(part.changed, part.left) for part in parts] == [(PAGE - DONE, DONE), (50, 0)]
    project.labels.save(100, Edit(boxes=[box()]))
    project.bulk.mark([101], "empty")
    assert project.acting_as("another").sweep.undo(parts[0].span).changed == 0
    undone = [project.sweep.undo(part.span) for part in parts]
    assert [(part.changed, part.left) for part in undone] == [(PAGE - DONE - 2, 2), (50, 0)]
    assert (ids(project, state="skipped"), ids(project, state="done")[DONE:]) == ([], [100, 101])


def test_a_shortlist_finds_the_images_that_comparing_all_does(project, monkeypatch):
    exact = project.browsing.similar([10], 20)
    for name, value in {"ALL_COMPARED": 1_000, "SCOUTS": 100, "AROUND": 100}.items():
        monkeypatch.setattr(browsing, name, value)
    assert len(set(project.browsing.similar([10], 20)) & set(exact)) >= 18


def test_images_beyond_the_fitted_ones_follow_their_topic(project, monkeypatch):
    monkeypatch.setattr(layout, "MAX_FITTED", 600)
    project.arranger.redraw(Layout(method="pca"))
    project.arranger.cluster(4)
    before, new = project.atlas.points(), np.arange(IMAGES) >= IMAGES - 100
    with project.workspace.db.write() as session:
        unplace = update(PointRow).values(x=None, y=None, cluster=None)
        session.execute(unplace.where(PointRow.image_id > IMAGES - 100))
    project.atlas.arrange()
    after = project.atlas.points()
    moved = np.hypot(after.x - before.x, after.y - before.y)
    assert (moved[~new].max(), np.median(moved[new]) < 0.1) == (0, True)
    topics = after.id % synthetic.TOPICS
    commonest = [np.bincount(after.cluster[topics == topic]).max() for topic in set(topics)]
    assert sum(commonest) > 0.9 * IMAGES
