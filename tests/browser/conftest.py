import pytest
from playwright.sync_api import expect

from tests.browser.driving import PATIENCE_MS, Server, chromium, watched_page


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as browser:
        yield browser


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path / "project")
    yield server
    server.stop()


@pytest.fixture
def expected_errors():
    """A test that makes requests fail adds a part of the browser's message about them."""
    return []


@pytest.fixture
def page(browser, server, expected_errors):
    with watched_page(browser, lambda: [f"{server.origin}/"], expected_errors) as page:
        yield page
