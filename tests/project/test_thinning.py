import pytest

from vilod import VilodError
from vilod.project.learning import thinning
from vilod.store.schema import ModelRow


def test_only_automatic_versions_that_nobody_wants_lose_their_file(safari, monkeypatch):
    monkeypatch.setattr(thinning, "LATEST", 1)
    monkeypatch.setattr(thinning, "ROUNDS", 2)
    safari.train()
    asked = safari.versions.require()

    def train_unasked(in_round):
        same = {name: getattr(asked.row, name) for name in ("learner", "fingerprint", "class_ids")}
        summary = asked.row.summary | {"automatic": True, "round": in_round}
        return safari.versions.add(ModelRow(**same, summary=summary), asked.model).version

    def files():
        return sorted(int(file.stem) for file in (safari.folder / "models").iterdir())

    safari.versions.use(train_unasked(1))
    safari.serving.serve(train_unasked(1))
    for in_round in (1, 1, 2, 2, 3):
        train_unasked(in_round)
    assert files() == [1, 2, 3, 7, 8]
    with thinning.files_lock(safari.workspace):  # As a backup holds it.
        train_unasked(3)
    assert files() == [1, 2, 3, 7, 8, 9]
    train_unasked(3)
    assert files() == [1, 2, 3, 7, 10]

    listed = safari.training_report().versions
    assert [one.version for one in listed if one.thinned] == [4, 5, 6, 8, 9]
    assert all(one.quality for one in listed)
    with pytest.raises(VilodError, match="only its figures are kept"):
        safari.versions.use(4)
