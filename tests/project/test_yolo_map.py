from unittest import mock

import pytest

from tests.learn.tiny_detectors import tiny
from tests.support import box, draw_pictures
from vilod.atlas import layout
from vilod.core.errors import VilodError
from vilod.project.mapping.map_records import Layout
from vilod.project.records import Edit

BY_YOLO = Layout(method="pca", source="yolo")


def test_without_a_yolo_the_map_says_so(small_project):
    small_project.index_for(["kmeans"])
    with pytest.raises(VilodError, match="no YOLO model"):
        small_project.arranger.redraw(BY_YOLO)


def test_a_trained_yolo_lays_out_the_map(small_project, tmp_path):
    project, weights = small_project, tiny("yolo", tmp_path)
    project.add(draw_pictures(tmp_path / "more", 3, seed=1))
    project.index_for(["kmeans"])
    for image_id in (1, 2):
        project.labels.save(image_id, Edit(boxes=[box()]))
    project.train(learner="yolo", weights=weights, side=64, epochs=1)
    with mock.patch.object(layout, "fit", wraps=layout.fit) as fit:
        project.arranger.redraw(BY_YOLO)
    assert fit.call_args.args[0].shape == (6, 256)
    points = project.atlas.points()
    assert project.atlas.summary().layout.source == "yolo" and len(points.id) == 6
