"""The Compose file's four services, each as a process on loopback."""

import os
import ssl
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest
import yaml
from playwright.sync_api import expect

from tests.browser.conftest import PATIENCE_MS
from tests.browser.driving import WINDOW, region
from tests.nginx import running_nginx
from tests.support import VILOD, draw_pictures, eventually, free_port
from vilod import Project, Team

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "compose.yaml").read_text())["services"]
ANN = {"name": "ann", "password": "a long way to the top"}
WATCH_PROGRESS = """activity => {
    window.shown = [];
    new MutationObserver(() => shown.push(activity.textContent))
        .observe(activity, { subtree: true, childList: true, characterData: true });
}"""


@contextmanager
def service(name, *options):
    command = [word.replace("0.0.0.0", "127.0.0.1") for word in SERVICES[name]["command"][1:]]
    with subprocess.Popen([*VILOD, *command, *options], stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def site(postgres, tmp_path, monkeypatch):
    """The public address of a server with one project, `zoo`, and no worker yet."""
    tls_port, app_port = free_port(), free_port()
    monkeypatch.setenv("VILOD_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("VILOD_PUBLIC_URL", f"https://127.0.0.1:{tls_port}")
    with Team(tmp_path / "home") as team:
        team.accounts.create(*ANN.values(), administrator=True)
        team.projects.open(team.projects.create("Zoo")).configure(auto_train=False)
    with ExitStack() as stack:
        plain_port = stack.enter_context(running_nginx(tmp_path / "nginx", tls_port, app_port))
        stack.enter_context(service("app", "--port", str(app_port))).stdout.readline()
        plain = httpx.get(f"http://127.0.0.1:{plain_port}/p/zoo/?a=1", trust_env=False)
        assert plain.headers["location"] == "https://127.0.0.1/p/zoo/?a=1"
        yield os.environ["VILOD_PUBLIC_URL"]


def test_progress_is_live_behind_nginx_and_outlasts_the_database(site, postgres, browser, tmp_path):
    trusting = ssl.create_default_context(cafile=tmp_path / "nginx" / "certificate.pem")
    stranger = httpx.get(f"{site}/p/zoo/api/status", verify=trusting, trust_env=False, timeout=60)
    assert stranger.status_code == 401 and "strict-transport-security" in stranger.headers

    with browser.new_context(viewport=WINDOW, ignore_https_errors=True) as context:
        context.set_default_timeout(PATIENCE_MS)
        assert context.request.post(f"{site}/api/team/sign-in", data=ANN).ok
        assert [cookie["secure"] for cookie in context.cookies()] == [True]
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url.rpartition("/api/")[2]))
        page.goto(f"{site}/p/zoo/")
        assert page.evaluate("performance.getEntries()[0].nextHopProtocol") == "h2"

        # No cache holds these, so the worker has something to report.
        pictures = draw_pictures(tmp_path / "pictures", 4, seed=int.from_bytes(os.urandom(8)))
        with (pictures / "00.png").open("ab") as file:
            file.write(bytes(2 << 20))  # Past nginx's default limit.
        page.locator("input[webkitdirectory]").set_input_files(pictures)
        expect(region(page, "Round")).to_contain_text("0 of 4 images done")
        activity = region(page, "Background work")
        expect(activity).to_be_visible()

        asked.clear()
        activity.evaluate(WATCH_PROGRESS)
        with service("worker"):
            expect(activity).to_be_hidden()
            assert any("Preparing the image model" in text for text in page.evaluate("shown"))
            # It all came through the stream that was open, with no reconnecting and no polling.
            assert not {"events", "status"} & set(asked)

            postgres.stop()
            try:
                expect(page.get_by_text("The page reconnects by itself.")).to_be_visible()
            finally:
                postgres.start()
            with Project(tmp_path / "home/projects/zoo") as zoo:
                zoo.add(draw_pictures(tmp_path / "more", 1, seed=1))
            expect(region(page, "Round")).to_contain_text("0 of 5 images done")
            status = f"{site}/p/zoo/api/status"
            assert eventually(lambda: context.request.get(status).json()["embedded"] == 5)
