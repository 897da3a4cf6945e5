import shutil

import pytest

from tests.support import draw_pictures
from vilod import VilodError
from vilod.project.mapping.map_records import ImageFilter
from vilod.project.records import Edit


def ids(batch):
    return sorted(suggestion.id for suggestion in batch)


@pytest.mark.parametrize("split", ["test", "val"])
def test_held_out_images_and_their_copies_are_not_suggested(small_project, tmp_path, split):
    assert ids(small_project.suggest(9, strategy="random")) == [1, 2, 3]
    held = draw_pictures(tmp_path / "held", 2, seed=1)
    shutil.copy(small_project.labels.card(2).path, held / "copy.png")
    small_project.add(held, split=split)
    assert ids(small_project.suggestions.current()) == [1, 3]
    assert ids(small_project.suggest(9, strategy="random")) == [1, 3]


def test_copies_are_suggested_once_and_settled_images_never(small_project, tmp_path):
    small_project.add(draw_pictures(tmp_path / "copies", 3))
    small_project.labels.save(1, Edit(state="done"))
    small_project.labels.save(2, Edit(state="skipped"))
    assert ids(small_project.suggest(9, strategy="random")) == [3]
    small_project.labels.save(3, Edit())
    assert small_project.suggest(9, strategy="random") == []


def test_the_seed_decides_the_batch(empty_project, tmp_path):
    empty_project.add(draw_pictures(tmp_path / "pictures", 30))
    first, again, other = (empty_project.suggest(5, strategy="random", seed=s) for s in (1, 1, 2))
    assert ids(first) == ids(again) != ids(other)
    assert empty_project.status().round == 3


def test_a_batch_is_full_before_anything_is_indexed(small_project):
    assert [s.strategy for s in small_project.suggestions.renew(3, "kmeans", 0)] == ["random"] * 3


def test_one_suggestion_in_ten_is_random_and_marked(empty_project, animals):
    empty_project.add(animals, labels=False)
    batch = empty_project.suggest(10)
    assert [(s.strategy, s.random) for s in batch] == [("balanced", False)] * 9 + [("random", True)]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"strategy": "best"}, "Choose from: balanced"),
        ({"strategy": "least-confidence"}, "needs a model"),
        ({"count": 0}, "1 or more"),
    ],
)
def test_a_bad_request_starts_no_round(small_project, request_, message):
    with pytest.raises(VilodError, match=message):
        small_project.suggest(**request_)
    assert small_project.status().round == 0


def test_a_skipped_suggestion_is_replaced_once_and_in_kind(empty_project, animals):
    empty_project.add(animals, labels=False)
    batch = empty_project.suggest(10)
    for skipped, size in ((batch[-1], 11), (batch[0], 12)):
        empty_project.labels.save(skipped.id, Edit(state="skipped"))
        for _ in range(2):
            empty_project.suggestions.replace_skipped()
        now = empty_project.suggestions.current()
        assert len(set(ids(now))) == len(now) == size
        assert (now[-1].strategy, now[-1].state) == (skipped.strategy, "unlabeled")

    empty_project.labels.save(batch[1].id, Edit(state="skipped"))
    empty_project.suggestions.replace_skipped()
    assert ids(empty_project.suggestions.current()) == ids(now), "the pool has run out"
    assert empty_project.status().round == 1


def test_a_batch_stays_inside_a_lasso_until_that_is_used_up(empty_project, animals):
    empty_project.add(animals, labels=False)
    batch = empty_project.suggest(2, within=[2, 3, 5, 999])
    assert set(ids(batch)) < {2, 3, 5}
    utility = empty_project.suggestions.utility()
    assert (utility.strategy, sorted(utility.id), max(utility.value)) == ("balanced", [2, 3, 5], 1)

    empty_project.labels.save(batch[0].id, Edit(state="skipped"))
    empty_project.suggestions.replace_skipped()
    assert ids(empty_project.suggestions.current()) == [2, 3, 5]
    empty_project.suggestions.top_up(2)
    assert len(empty_project.suggestions.current()) == 5


def test_a_draw_inside_a_filter_is_no_fair_sample(small_project):
    name = small_project.labels.card(2).name
    batch = small_project.suggest(3, strategy="random", within=ImageFilter(name=name))
    assert [(s.id, s.random) for s in batch] == [(2, False)]


def test_a_setting_that_needs_a_model_starts_with_kmeans(empty_project, animals):
    empty_project.add(animals, labels=False)
    empty_project.configure(strategy="entropy", clusters=2, per_cluster=3)
    assert [s.strategy for s in empty_project.suggest()] == ["kmeans"] * 6
