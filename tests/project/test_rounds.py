import pytest

from tests.support import box, draw_pictures, eventually
from vilod import VilodError
from vilod.jobs.worker import Worker
from vilod.project.campaigns.campaign_records import NewCampaign
from vilod.project.handlers import handlers
from vilod.project.mapping.map_records import ImageFilter
from vilod.project.records import Edit


def labelled(project, class_id, this_round=None):
    wanted = ImageFilter(state="done", label_id=class_id, this_round=this_round)
    return project.browsing.find(wanted).id


def balance(project):
    return [(b.class_id, b.earlier, b.current) for b in project.rounds.current().balance]


def work_off(project):
    worker = Worker(project.background.queue)
    worker.handlers = handlers(project)
    project.background.labels_changed()
    while worker.run_next():
        pass
    assert project.status().jobs == []


def test_a_round_counts_what_was_finished_in_it_whoever_chose_it(small_project):
    small_project.labels.save(1, Edit(boxes=[box(1), box(2, ignore=True)]))
    [suggested] = small_project.suggest(1, strategy="random")
    chosen = 5 - suggested.id
    for image_id in (suggested.id, chosen):
        small_project.labels.save(image_id, Edit(boxes=[box(1), box(2)]))
    small_project.labels.save(1, Edit(boxes=[box(1, x2=60)]))

    assert small_project.rounds.current().image_ids == [chosen, suggested.id]
    assert balance(small_project) == [(1, 1, 2), (2, 0, 2)]
    assert [labelled(small_project, 1, now) for now in (None, True, False)] == [
        [1, 2, 3],
        [2, 3],
        [1],
    ]
    small_project.labels.save(1, Edit(boxes=[box(2, ignore=True)]))
    assert labelled(small_project, 2) == [2, 3]
    assert small_project.browsing.find(ImageFilter(class_id=2)).id == [1, 2, 3]


def test_imported_labels_are_no_part_of_the_round(empty_project, tmp_path):
    folder = draw_pictures(tmp_path / "set", 2)
    (folder / "classes.txt").write_text("cat\n")
    (folder / "00.txt").write_text("0 0.5 0.5 0.2 0.2\n")
    empty_project.add(folder)
    assert empty_project.rounds.current().image_ids == []
    assert balance(empty_project) == [(1, 1, 0)]


@pytest.mark.parametrize(
    ("origin", "state", "kept"), [("drawn", "draft", 1), ("accepted", "unlabeled", 0)]
)
def test_taking_a_label_back_loses_no_work(small_project, origin, state, kept):
    done = small_project.labels.save(1, Edit(boxes=[box(origin=origin)]))
    card = small_project.rounds.take_back(1)
    assert (card.state, len(card.boxes)) == (state, kept)
    assert small_project.rounds.current().image_ids == []
    assert balance(small_project) == [(1, 0, 0), (2, 0, 0)]
    with pytest.raises(VilodError, match="is not done"):
        small_project.rounds.take_back(1)
    assert small_project.labels.undo(1).boxes == done.boxes


def test_a_batch_that_runs_out_before_the_budget_is_topped_up(small_project):
    small_project.configure(batch_size=2, auto_train=False)
    small_project.index()
    [first] = small_project.suggest(1)
    small_project.labels.save(first.id, Edit())
    work_off(small_project)
    assert [s.state for s in small_project.suggestions.current()] == ["done", "unlabeled"]
    now = small_project.rounds.current()
    assert (now.number, now.done, now.image_ids) == (1, 1, [first.id])


@pytest.mark.parametrize("automatic", [True, False])
def test_the_budget_ends_a_round_once_the_model_has_learned(empty_project, animals, automatic):
    project = empty_project
    project.add(animals)
    project.configure(batch_size=1, auto_train=automatic)
    project.index()
    project.train()
    [suggested] = project.suggest()
    other = next(
        card
        for card in project.labels.cards()
        if card.state == "unlabeled" and card.id != suggested.id
    )
    project.prelabels.refresh([other.id])
    project.labels.save(other.id, Edit(boxes=project.labels.card(other.id).predictions[:1]))
    work_off(project)
    if not automatic:
        assert (project.status().round, project.status().model.version) == (1, 1)
        project.background.submit("train", asked=True)
        work_off(project)
    assert (project.status().round, project.status().model.version) == (2, 2)
    assert project.rounds.current().image_ids == []
    assert [(v.round, v.images) for v in project.training_report().rounds] == [(0, 8), (1, 9)]


def test_a_long_training_does_not_hold_up_the_next_batch(small_project, monkeypatch):
    project = small_project
    project.configure(batch_size=1, strategy="random")
    [first] = project.suggest()
    project.labels.save(first.id, Edit(boxes=[box()]))
    worker = Worker(project.background.queue)
    worker.handlers = handlers(project)

    def train(*_, **__):
        eventually(lambda: worker.progress("Training", 0, 1) or project.status().round == 2)

    monkeypatch.setattr("vilod.project.choosing.overdue.SECONDS", 0.2)
    monkeypatch.setattr("vilod.project.learning.training.train", train)
    project.background.submit("train")
    assert worker.run_next()
    assert not any(job.error for job in project.status().jobs)
    assert [s.state for s in project.suggestions.current()] == ["unlabeled"]


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_campaign_waits_for_its_training_unless_that_is_cancelled(
    empty_project, animals, cancelled
):
    project = empty_project
    project.add(animals)
    campaign = project.campaigns.open(NewCampaign(title="Animals"))
    worker = Worker(project.background.queue)
    worker.handlers = handlers(project)

    def follow(step, done, total):
        if cancelled and step == "Saving the model":
            project.cancel_training()
        worker.progress(step, done, total)

    project.library.progress = follow
    while worker.run_next(min_priority=50):
        pass
    assert len(project.versions.all()) == (not cancelled)
    [first] = project.campaigns.dashboard(campaign.id).rounds
    assert first.model_version == (None if cancelled else 1)
    assert project.campaigns.all()[0].phase == "asking"


def test_a_cancelled_training_leaves_the_model_and_waits_for_new_labels(empty_project, animals):
    project = empty_project
    project.add(animals)
    project.train()
    first, second, *_ = (card for card in project.labels.cards() if card.state == "done")
    project.rounds.take_back(first.id)

    worker = Worker(project.background.queue)
    worker.handlers = handlers(project)

    def cancel_at_the_last_moment(step, done, total):
        if step == "Saving the model":
            project.cancel_training()
        worker.progress(step, done, total)

    project.library.progress = cancel_at_the_last_moment
    project.background.submit("train")
    assert worker.run_next()
    project.library.progress = worker.progress
    work_off(project)
    assert len(project.versions.all()) == 1
    assert project.training_report().cancelled

    project.rounds.take_back(second.id)
    work_off(project)
    assert project.status().model.version == 2
    assert not project.training_report().cancelled
