"""A team's server in this process, and clients for it."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
import uvicorn

from tests.support import PATIENCE_SECONDS, draw_pictures
from vilod.server.app import create_team_app
from vilod.server.serve import listen
from vilod.server.site import Site

PASSWORD = "correct horse battery"
SITE = "https://site.invalid"
ROLES = {"lena": "labeler", "rita": "reviewer", "otto": "owner"}


def populate(team, pictures):
    """`birds` has three images and a member in each role. Olga owns `fish`. Ada administers."""
    team.roots.allow(draw_pictures(pictures / "birds", 3).parent)
    for name in ("ada", "olga", *ROLES):
        team.accounts.create(name, PASSWORD, administrator=name == "ada")
    team.projects.create("Birds")
    team.projects.create("Fish", owner="olga")
    for name, role in ROLES.items():
        team.members.set("birds", name, role)
    birds = team.projects.open("birds")
    birds.add(pictures / "birds")
    birds.classes.add("gull")


class Host:
    def __init__(self, team, url):
        self.team, self.url, self.clients = team, url, []

    def client(self, name=None, prefix=""):
        """With an API token of that account."""
        # Without TLS there is nothing to verify, and loading the certificates takes long.
        http = httpx.Client(
            base_url=self.url + prefix, timeout=PATIENCE_SECONDS, trust_env=False, verify=False
        )
        if name:
            token = self.team.keys.create_token(name, "test").secret
            http.headers["authorization"] = f"Bearer {token}"
        self.clients.append(http)
        return http

    def browser(self, name, password=PASSWORD):
        """With a login's cookie."""
        http = self.client()
        http.post("/api/team/sign-in", json={"name": name, "password": password}).raise_for_status()
        return http


@contextmanager
def hosting(team):
    app = create_team_app(team, Site())
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
    with listen(0) as listener:
        host = Host(team, f"http://127.0.0.1:{listener.getsockname()[1]}")
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield host
        finally:
            for http in host.clients:
                http.close()
            server.should_exit = True
            thread.join()


@dataclass
class Outsiders:
    """The credentials that a project gives to those who have no account."""

    link: str
    volunteer_key: str
    site_secret: str
    prediction_key: str


def let_in_outsiders(host, project):
    """Opens a campaign with a volunteer and a widget, and makes a prediction key."""
    http = host.client("ada", f"/p/{project}/api")

    def post(path, **body):
        return http.post(path, json=body).raise_for_status().json()

    campaign = post("/campaigns", title="Open to all")
    widget = f"/campaigns/{campaign['id']}/widget"
    http.patch(widget, json={"origins": [SITE]}).raise_for_status()
    return Outsiders(
        campaign["link"],
        post(f"/open/crowd/{campaign['link']}/volunteers")["key"],
        post(f"{widget}/secret")["secret"],
        post("/serving/keys", name="camera")["key"],
    )
