import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """One feature cache for the whole run, apart from the user's."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VILOD_CACHE", str(folder))
        patch.delenv("VILOD_PROJECT", raising=False)
        yield folder


@pytest.fixture(scope="session")
def data():
    """The folder of real data sets."""
    if not os.environ.get("VILOD_TEST_DATA"):
        pytest.skip("needs real data sets: set VILOD_TEST_DATA (see docs/development.md)")
    return Path(os.environ["VILOD_TEST_DATA"]).resolve()
