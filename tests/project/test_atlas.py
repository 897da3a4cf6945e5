import numpy as np
import pytest

from tests.support import box, draw_pictures
from vilod import VilodError
from vilod.project.mapping import atlas
from vilod.project.mapping.map_records import ImageFilter, Layout
from vilod.project.records import Edit


def embed(project):
    """As the worker does it: a slice at a time. Gives the places after each."""
    maps, more = [], True
    while more:
        more = project.atlas.embed_some()
        project.atlas.arrange()
        maps.append(places(project))
    return maps


def places(project):
    points = project.atlas.points()
    return dict(zip(points.id, zip(points.x, points.y, strict=True), strict=True))


def find(project, **conditions):
    return project.browsing.find(ImageFilter(**conditions)).id


def test_only_the_first_indexing_moves_points(empty_project, tmp_path, monkeypatch):
    monkeypatch.setattr(atlas, "SLICE", 2)
    monkeypatch.setattr(atlas, "FIRST_LAYOUT", 2)
    empty_project.add(draw_pictures(tmp_path / "first", 5))
    early, grown, final = embed(empty_project)
    assert early.items() < grown.items()
    assert not grown.items() < final.items()

    empty_project.arranger.cluster(2)
    empty_project.add(draw_pictures(tmp_path / "later", 7, seed=1))
    joined = embed(empty_project)[-1]
    assert final.items() < joined.items()
    summary = empty_project.atlas.summary()
    assert (summary.images, sum(summary.clusters.values()), summary.outgrown) == (12, 12, True)

    empty_project.arranger.redraw(Layout(method="pca"))
    summary = empty_project.atlas.summary()
    assert not joined.items() & places(empty_project).items()
    assert (summary.layout.method, summary.outgrown) == ("pca", False)


def test_what_cant_be_arranged_says_why(small_project):
    with pytest.raises(VilodError, match="No image is on the map"):
        small_project.arranger.cluster()
    with pytest.raises(VilodError, match="only for images that are on the map"):
        small_project.browsing.similar([1])
    [before] = embed(small_project)
    with pytest.raises(VilodError, match="no pre-labels yet"):
        small_project.arranger.redraw(Layout(source="model"))
    with pytest.raises(VilodError, match="from 2 to 20"):
        small_project.arranger.cluster(1)
    assert places(small_project) == before
    assert small_project.atlas.heat() is small_project.atlas.heat("mean") is None


def test_filters_combine_and_names_are_plain_text(small_project, tmp_path):
    held = draw_pictures(tmp_path / "held", 2, seed=1)
    (held / "00.png").rename(held / "Éland_100%.png")
    small_project.add(held, split="val")
    small_project.labels.save(1, Edit(boxes=[box(1), box(1, x2=60), box(2, x2=70)]))
    small_project.labels.save(2, Edit(state="draft", boxes=[box(2)]))
    assert find(small_project) == [1, 2, 3]
    assert find(small_project, class_id=2) == [1, 2]
    assert find(small_project, class_id=2, state="done") == [1]
    assert find(small_project, max_confidence=1) == find(small_project, name="%") == []
    [found] = find(small_project, split="val", name="éLAND_100%")
    assert small_project.labels.card(found).name == "Éland_100%.png"


def test_the_map_of_a_trained_project(empty_project, animals):
    project = empty_project
    project.add(animals)
    project.train()
    project.index()
    points = project.atlas.points()
    ids, kinds = np.array(points.id), np.array(points.predicted_id)
    assert len(set(kinds)) == 2

    elephants = ids[:6].tolist()  # Four by their labels, two by their pre-labels.
    assert find(project, class_id=int(kinds[0])) == elephants
    assert sorted(project.browsing.similar([10], 2)) == [11, 12], "the other striped ones"
    project.classes.merge(int(kinds[0]), int(kinds[-1]))
    assert find(project, class_id=int(kinds[-1])) == ids.tolist()
    project.classes.unmerge(int(kinds[0]))
    assert find(project, class_id=int(kinds[0])) == elephants
    middle = float(np.median(points.confidence))
    assert find(project, max_confidence=middle) == ids[np.less(points.confidence, middle)].tolist()

    project.arranger.redraw(Layout(method="pca", source="model"))
    project.arranger.cluster(2)
    points = project.atlas.points()
    for side in (np.array(points.cluster), np.array(points.x) > 0):
        # The three between them are rhinos, labelled as zebras, and may fall on either side.
        assert (side[:6] == side[0]).all()
        assert (side[9:] != side[0]).all()

    for mode in ("density", "mean"):
        heat = project.atlas.heat(mode)
        assert (min(heat.values), max(heat.values), len(heat.values) % heat.columns) == (0, 1, 0)
        assert heat.images == heat.pool == 12
        assert heat.x1 < min(points.x) < max(points.x) < heat.x2
