import numpy as np
import pytest

from vilod.store.cache import Cache

DIGEST = "ab" * 32


def test_arrays_come_back_as_they_were_whatever_their_strides(tmp_path):
    turned = np.arange(6, dtype=np.float16).reshape(2, 3).T
    Cache(tmp_path).write("kind", DIGEST, {"turned": turned, "empty": np.empty((0, 4))})
    found = Cache(tmp_path).read("kind", DIGEST)
    np.testing.assert_array_equal(found["turned"], turned, strict=True)
    assert found["empty"].shape == (0, 4)
    assert Cache(tmp_path).read("other kind", DIGEST) is None


@pytest.mark.parametrize("length", [0, 20, -1])
def test_a_cut_off_entry_counts_as_missing(tmp_path, length):
    cache = Cache(tmp_path)
    cache.write("kind", DIGEST, {"values": np.ones(9)})
    path = cache.path("kind", DIGEST)
    path.write_bytes(path.read_bytes()[:length])
    assert cache.read("kind", DIGEST) is None


def test_the_environment_moves_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VILOD_CACHE", str(tmp_path))
    assert Cache().folder == tmp_path
