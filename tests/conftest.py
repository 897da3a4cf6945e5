import os
import shutil
import socket
from pathlib import Path

import pytest
from hypothesis import settings

from tests.disks import mounted
from tests.postgres import running_postgres
from tests.s3 import Bucket, running_s3
from tests.safari import make_safari
from tests.support import draw_pictures
from vilod import Project
from vilod.store.database import URL_VARIABLE

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep every project in PostgreSQL")


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """One feature cache for the whole run, apart from the user's."""
    run = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        run = run.parent  # Shared, or each process would convert the models and index again.
    folder = Path(os.environ.get("VILOD_TEST_CACHE") or run / "cache").resolve()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VILOD_CACHE", str(folder))
        patch.delenv("VILOD_PROJECT", raising=False)
        patch.delenv("VILOD_RAY", raising=False)
        yield folder


@pytest.fixture(scope="session", autouse=True)
def no_cloud():
    """Whatever the user's shell and files say, a request for a bucket stays on this machine."""
    with pytest.MonkeyPatch.context() as patch, socket.socket() as closed:
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
            patch.delenv(name)
        closed.bind(("127.0.0.1", 0))  # It never listens, and no other program gets the port.
        patch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("AWS_MAX_ATTEMPTS", "1")
        for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
            patch.setenv(name, os.devnull)
        yield


@pytest.fixture(scope="session")
def s3_server():
    with running_s3() as server:
        yield server


@pytest.fixture
def bucket(s3_server, monkeypatch):
    """An empty bucket, which the test's processes can read through a relay, but not write to."""
    with Bucket.opened(s3_server) as made:
        for name, value in made.variables().items():
            monkeypatch.setenv(name, value)
        yield made


@pytest.fixture(scope="session")
def postgres_server():
    with running_postgres() as server:
        yield server


@pytest.fixture(scope="session", autouse=True)
def default_database(request):
    """SQLite, whatever the user's shell says, or the throwaway server with `--postgres`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv(URL_VARIABLE, raising=False)
        if request.config.getoption("--postgres"):
            patch.setenv(URL_VARIABLE, request.getfixturevalue("postgres_server").url)
        yield


@pytest.fixture
def postgres(postgres_server, monkeypatch):
    """Projects and servers that the test makes from here on, in any process, are in PostgreSQL."""
    monkeypatch.setenv(URL_VARIABLE, postgres_server.url)
    return postgres_server


@pytest.fixture
def sqlite(monkeypatch):
    monkeypatch.delenv(URL_VARIABLE, raising=False)


@pytest.fixture(params=["sqlite", "postgres"])
def each_database(request):
    """Runs a test on both. Name it before the fixtures that make a project."""
    request.getfixturevalue(request.param)
    return request.param


@pytest.fixture(scope="session")
def data():
    """The folder of real data sets."""
    if not os.environ.get("VILOD_TEST_DATA"):
        pytest.skip(
            "needs real data sets: set VILOD_TEST_DATA (see docs/architecture/development.md)"
        )
    return Path(os.environ["VILOD_TEST_DATA"]).resolve()


@pytest.fixture
def disk(tmp_path):
    """A file system of 16 MB."""
    with mounted(tmp_path / "disk") as disk:
        yield disk


@pytest.fixture
def empty_project(tmp_path):
    with Project(tmp_path / "project", author="ann") as project:
        yield project


@pytest.fixture
def small_project(empty_project, tmp_path):
    """A project with the classes 1 and 2, and the unlabeled images 1 to 3 of 100 × 80 pixels."""
    empty_project.add(draw_pictures(tmp_path / "pictures", 3))
    for name in ("cat", "dog"):
        empty_project.classes.add(name)
    return empty_project


@pytest.fixture
def animals(data, tmp_path):
    """A YOLO set of six elephant and six zebra photos. Four of each have their labels."""
    source, folder = data / "wildlife" / "train", tmp_path / "animals"
    folder.mkdir()
    (folder / "classes.txt").write_text("buffalo\nelephant\nrhino\nzebra\n")
    labels = sorted((source / "labels").iterdir())
    for wanted in ("1", "3"):
        alone = (f for f in labels if f.read_text().split()[::5] == [wanted])
        for number, file in zip(range(6), alone, strict=False):
            photo = next((source / "images").glob(f"{file.stem}.*"))
            shutil.copyfile(photo, folder / photo.name)
            if number < 4:
                shutil.copyfile(file, folder / file.name)
    return folder


@pytest.fixture
def safari(data, tmp_path):
    """A project of 18 labelled photos of one animal, 8 unlabeled ones, and 2 unlabeled herds."""
    with make_safari(data, tmp_path) as project:
        yield project
