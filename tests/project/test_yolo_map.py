import numpy as np
import pytest

from tests.learn.tiny_detectors import tiny
from tests.support import box, draw_pictures
from vilod.core.errors import VilodError
from vilod.project.mapping.map_records import Layout
from vilod.project.mapping.yolo_embeddings import yolo_embeddings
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
    project.train(learner="yolo", weights=weights, side=64, epochs=100)
    project.arranger.redraw(BY_YOLO)

    points = project.atlas.points()
    found = yolo_embeddings(project.library, points.id)
    embeddings = np.array([found[image_id] for image_id in points.id], float)
    assert points.layout.source == "yolo" and embeddings.shape == (6, 256)
    first = np.linalg.svd(embeddings - embeddings.mean(axis=0))[0][:, 0]
    assert abs(np.corrcoef(first, points.x)[0, 1]) > 0.99
