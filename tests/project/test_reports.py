import numpy as np
import pytest

from tests.support import box
from vilod.project.learning.confidence import box_plot
from vilod.project.learning.outlook import outlook
from vilod.project.learning.reports import Acceptance, VersionBrief
from vilod.project.records import Edit, Estimate, Metrics


@pytest.fixture
def trained(empty_project, animals):
    empty_project.add(animals)
    empty_project.train()
    empty_project.index()
    return empty_project


def open_cards(project):
    return [card for card in project.labels.cards() if card.state == "unlabeled"]


def test_a_box_plot_follows_tukey():
    plot = box_plot(1, np.array([0.3, 0.301, 0.7, 0.8, 0.82, 0.84, 0.9, 0.92, 0.95]))
    assert (plot.least, plot.q1, plot.median, plot.q3, plot.most) == (0.7, 0.7, 0.82, 0.9, 0.95)
    assert plot.outliers == [0.3]


def test_confidence_covers_the_open_images_and_selects_the_least_sure_first(trained):
    plots = trained.confidence.by_class()
    assert plots.images == 4
    assert plots.classes
    for plot in plots.classes:
        found = sorted(
            (box.score, card.id)
            for card in open_cards(trained)
            for box in card.predictions
            if box.class_id == plot.class_id and box.score >= trained.settings().min_score
        )
        assert plot.median == pytest.approx(np.median([score for score, _ in found]))
        everything = trained.confidence.images_with(plot.class_id)
        assert everything == list(dict.fromkeys(image_id for _, image_id in found))
        unsure = trained.confidence.images_with(plot.class_id, high=plot.q1)
        assert set(unsure) == {image_id for score, image_id in found if score <= plot.q1}


def test_the_matrix_agrees_with_recall_and_follows_a_merge(trained):
    model, cells = trained.status().model, trained.training_report().confusion
    for class_id, quality in model.class_quality.items():
        row = {cell.predicted: cell.boxes for cell in cells if cell.true == class_id}
        assert sum(row.values()) == quality.boxes
        assert row.get(class_id, 0) / quality.boxes == pytest.approx(quality.metrics.recall)
    for cell in (cell for cell in cells if cell.true):
        for example in cell.examples:
            [label] = trained.labels.card(example.image_id).boxes
            assert (label.class_id, label.x2) == (cell.true, pytest.approx(example.x2, abs=0.51))

    gone, kept = model.class_quality
    trained.classes.merge(gone, kept)
    merged = trained.training_report().confusion
    assert sum(cell.boxes for cell in merged) == sum(cell.boxes for cell in cells)
    assert {cell.true for cell in merged} <= {kept, None}


def test_a_deleted_or_changed_prelabel_is_a_touch(trained):
    def acceptance():
        counted = trained.training_report().outlook.acceptance
        return counted.untouched, counted.images

    accepted, thinned, redrawn, emptied = (card.id for card in open_cards(trained))
    offered = [box(2, origin="model"), box(2, x2=70, origin="model")]
    trained.labels.save(accepted, Edit(boxes=offered))
    assert acceptance() == (1, 1)
    trained.labels.save(thinned, Edit(state="draft", boxes=offered[:1]))
    trained.labels.save(thinned, Edit(boxes=offered[:1]))
    trained.labels.save(redrawn, Edit(boxes=[box(2)]))
    trained.labels.save(emptied, Edit())
    assert acceptance() == (1, 4)
    trained.labels.save(accepted, Edit(boxes=offered[:1]))
    assert acceptance() == (0, 4)


def version(images, value, spread):
    def metrics(number):
        return Metrics(**dict.fromkeys(Metrics.model_fields, number))

    quality = Estimate(metrics=metrics(value), spread=metrics(spread), boxes=images)
    return VersionBrief(
        learner="fast",
        method="",
        version=1,
        round=1,
        created=0,
        images=images,
        seconds=1,
        warm_started=False,
        quality=quality,
    )


@pytest.mark.parametrize(
    ("curve", "untouched", "images", "verdict"),
    [
        ([], 0, 0, "unknown"),
        ([(4, 0.1, 0.01), (30, 0.6, 0.01)], 3, 3, "unknown"),
        ([(25, 0.4, 0.01), (30, 0.6, 0.01)], 5, 30, "unknown"),
        ([(20, 0.4, 0.02), (40, 0.5, 0.02)], 29, 30, "helping"),
        ([(20, 0.4, 0.1), (40, 0.5, 0.1)], 5, 30, "unclear"),
        ([(10, 0.2, 0.02), (40, 0.5, 0.02), (80, 0.51, 0.02)], 5, 30, "stalled"),
        ([(40, 0.8, 0.02), (80, 0.75, 0.02)], 27, 30, "enough"),
    ],
)
def test_whether_labeling_still_helps(curve, untouched, images, verdict):
    versions = [version(*point) for point in curve]
    assert outlook(versions, Acceptance(images=images, untouched=untouched)).verdict == verdict
