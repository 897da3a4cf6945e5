import pytest

from tests.support import draw_pictures, serving
from vilod import Project


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="module")
def server(folder):
    """Serves three pictures and one class. Its worker has nothing to do."""
    with Project(folder / "project") as project:
        project.classes.add("cat")
        project.configure(auto_train=False)
        project.background.pause(True)
    with serving(project.folder, draw_pictures(folder / "pictures", 3)) as server:
        yield server
