import hashlib
import os

import numpy as np
import pytest

from tests.support import box
from vilod import VilodError
from vilod.project.learning.working_set import claim_features
from vilod.project.records import Edit
from vilod.store import budget
from vilod.store.cache import Cache
from vilod.store.columns import contents

FEATURES = {"values": np.zeros(40_000, np.uint8)}
BYTES = 10 * budget.BLOCK
DIGESTS = [hashlib.sha256(bytes([number])).hexdigest() for number in range(200)]


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VILOD_CACHE", str(tmp_path / "cache"))
    return Cache()


def present(cache, digests):
    return [cache.path("maps", digest).exists() for digest in digests]


def allow(monkeypatch, files):
    monkeypatch.setenv(budget.VARIABLE, str((files + 0.5) * BYTES / budget.KEPT / 1e9))


def test_the_oldest_go_first_then_working_sets_and_never_labelled_images(
    own_cache, tmp_path, monkeypatch
):
    for age, digest in enumerate(DIGESTS[:5]):
        own_cache.write("maps", digest, FEATURES)
        os.utime(own_cache.path("maps", digest), (age, age))
    budget.Claims(own_cache.folder, tmp_path / "a").stake("labelled", contents(DIGESTS[:1]))
    budget.Claims(own_cache.folder, tmp_path / "b").stake("working", contents(DIGESTS[:2]))
    for files, left in [(5, "11111"), (3, "11001"), (2, "11000"), (0, "10000")]:
        allow(monkeypatch, files)
        budget.trim(own_cache.folder)
        assert present(own_cache, DIGESTS[:5]) == [mark == "1" for mark in left]


def test_writing_keeps_the_budget_and_another_projects_labelled_images(
    own_cache, small_project, monkeypatch
):
    small_project.labels.save(1, Edit(boxes=[box()]))
    claim_features(small_project.workspace)
    theirs = [small_project.image(key).file.digest for key in (1, 2)]
    allow(monkeypatch, 90)
    for digest in theirs + DIGESTS:
        own_cache.write("maps", digest, FEATURES)
        assert sum(present(own_cache, theirs + DIGESTS)) * BYTES <= 1.1 * budget.limit()
    assert present(own_cache, [*theirs, DIGESTS[-1]]) == [True, False, True]


@pytest.mark.parametrize("text", ["ten", "0", "-1", "nan", "10GB"])
def test_a_budget_that_is_no_number_is_named(text, monkeypatch):
    monkeypatch.setenv(budget.VARIABLE, text)
    with pytest.raises(VilodError, match="VILOD_CACHE_GB is"):
        budget.limit()
