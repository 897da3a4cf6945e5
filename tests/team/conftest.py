import pytest
from argon2 import PasswordHasher, profiles

from tests.team.hosting import hosting, populate
from vilod import Team
from vilod.team import hashing


@pytest.fixture(scope="module", autouse=True)
def quick_hashes():
    """The real cost is met by the tests that run `vilod` as a process."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hashing, "_argon2", PasswordHasher.from_parameters(profiles.CHEAPEST))
        yield


@pytest.fixture
def team(tmp_path):
    with Team(tmp_path / "home") as team:
        yield team


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    """It holds the server's `home`, and `allowed`, its one root."""
    return tmp_path_factory.mktemp("disk").resolve()


@pytest.fixture(scope="module")
def host(disk, quick_hashes):
    with Team(disk / "home", serving=True) as team:
        populate(team, disk / "allowed")
        with hosting(team) as host:
            yield host
