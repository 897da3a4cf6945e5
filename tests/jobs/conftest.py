import pytest


@pytest.fixture
def queue(empty_project):
    return empty_project.background.queue
