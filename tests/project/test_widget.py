"""The widget's sites, and what its tokens prove."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sqlalchemy import select, update

from tests.support import draw_pictures
from vilod.core.errors import (
    ConflictError,
    ForbiddenError,
    SignInError,
    ThrottledError,
    VilodError,
)
from vilod.project.campaigns.campaign_records import CampaignChange, NewCampaign
from vilod.project.campaigns.desk import Desk
from vilod.project.campaigns.task_records import Answer
from vilod.project.widget.origins import origin_of
from vilod.project.widget.records import Claim, WidgetChange
from vilod.project.widget.widgets import FRESH_SECONDS, MOST_TOKENS, TOKEN_SECONDS
from vilod.store.schema import HandoutRow, ImageRow, WidgetTokenRow

SITE = "https://example.org"


class Visit:
    """A campaign with a counting task on each image, its widget, and one visitor."""

    def __init__(self, project, seconds=0):
        self.project = project
        wanted = NewCampaign(title="Cats", settings={"count_seconds": seconds})
        self.campaign = project.campaigns.open(wanted)
        with project.workspace.db.write() as session:
            desk = Desk.of(project.workspace, session, self.campaign.id)
            for image_id in session.scalars(select(ImageRow.id)).all():
                desk.add_task(image_id, "count", np.random.default_rng(image_id))
        project.widgets.change(self.campaign.id, WidgetChange(origins=[SITE]))
        self.secret = project.widgets.new_secret(self.campaign.id).secret
        self.key = project.crowd.join(self.campaign.link).key

    def answer(self, times=2, answer=None):
        crowd, who, tickets = self.project.crowd, (self.campaign.link, self.key), []
        for _ in range(times):
            tickets.append(crowd.take(*who).task.ticket)
            crowd.picture(*who, tickets[-1])
            crowd.answer(*who, tickets[-1], answer or Answer(count=1))
        return tickets

    def claim(self, tickets, origin=SITE):
        claim = Claim(origin=origin, tickets=tickets)
        return self.project.widgets.claim(self.campaign.link, self.key, claim).token

    def reason(self, token):
        found = self.project.widgets.verify(self.secret, token)
        assert found.success == (found.reason is None)
        return found.reason

    def rewrite(self, table, **values):
        with self.project.workspace.db.write() as session:
            session.execute(update(table).values(values))


@pytest.fixture
def visit(empty_project, tmp_path):
    empty_project.add(draw_pictures(tmp_path / "pictures", 4))
    empty_project.classes.add("cat")
    return Visit(empty_project)


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("HTTPS://Example.org/sign-up?next=1#top", SITE),
        ("https://example.org:443/", SITE),
        ("http://example.org:443", "http://example.org:443"),
        ("http://127.0.0.1:8000", "http://127.0.0.1:8000"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_an_address_becomes_the_origin_that_a_browser_reports(given, origin):
    assert origin_of(given) == origin


@pytest.mark.parametrize(
    "given",
    [
        "example.org",
        "*",
        "null",
        "https://*.example.org",
        "https://a.example;script-src",
        "https://a.example https://b.example",
        "https://a.example@b.example",
        "javascript:1",
    ],
)
def test_what_is_not_one_site_is_refused(given):
    with pytest.raises(VilodError, match="not a site's address"):
        origin_of(given)


def test_a_token_passes_once_however_many_ask_at_a_time(visit):
    token = visit.claim(visit.answer())
    with ThreadPoolExecutor(4) as pool:
        reasons = list(pool.map(visit.reason, [token] * 4))
    assert sorted(reasons, key=str) == [None, "used", "used", "used"]


def test_tokens_and_answers_expire(visit):
    token, tickets = visit.claim(visit.answer()), visit.answer()
    visit.rewrite(WidgetTokenRow, created=time.time() - TOKEN_SECONDS - 1)
    assert visit.reason(token) == "expired"
    visit.rewrite(HandoutRow, handed_at=time.time() - FRESH_SECONDS - 1)
    with pytest.raises(ConflictError, match="too old"):
        visit.claim(tickets)


def test_a_token_is_for_its_own_campaign_and_latest_secret(visit):
    token = visit.claim(visit.answer())
    assert Visit(visit.project).reason(token) == visit.reason("made up") == "unknown"
    newer = visit.project.widgets.new_secret(visit.campaign.id).secret
    with pytest.raises(SignInError):
        visit.reason(token)
    found = visit.project.widgets.verify(f"{newer}\n", token)  # As read from a file.
    assert (found.success, found.origin, found.answers) == (True, SITE, 2)


def test_each_answer_pays_once_and_for_its_own_visitor(visit):
    first, second, third = visit.answer(3)
    for too_few in ([], [first], [first, first]):
        with pytest.raises(ConflictError, match="more questions"):
            visit.claim(too_few)
    with pytest.raises(ForbiddenError):
        visit.claim([first, second], "https://example.net")
    visit.claim([first, second])
    with pytest.raises(ConflictError, match="used up"):
        visit.claim([second, third])
    visit.key = visit.project.crowd.join(visit.campaign.link).key
    with pytest.raises(ConflictError):
        visit.claim([first, second])


@pytest.mark.parametrize(("seconds", "answer"), [(60, None), (0, Answer(unclear=True))])
def test_hasty_and_unclear_answers_do_not_pay(visit, seconds, answer):
    visit = Visit(visit.project, seconds)
    with pytest.raises(ConflictError):
        visit.claim(visit.answer(answer=answer))


def test_only_the_site_learns_of_wrong_answers_and_blocking(visit):
    tickets = visit.answer()
    visit.rewrite(HandoutRow, hidden=True, right=False)
    assert visit.reason(visit.claim(tickets)) == "wrong_answers"
    visit.project.campaigns.block(visit.campaign.id, 1)
    assert visit.reason(visit.claim([])) == "distrusted"


def test_with_nothing_to_ask_no_token_passes_and_the_site_is_told_why(visit):
    visit.answer(4)
    assert {visit.reason(visit.claim([])) for _ in range(MOST_TOKENS)} == {"nothing_to_ask"}
    with pytest.raises(ThrottledError):
        visit.claim([])

    visit.key = ""
    visit.project.campaigns.change(visit.campaign.id, CampaignChange(state="ended"))
    token = visit.claim([])
    assert visit.reason(token) == "nothing_to_ask"
    visit.project.campaigns.change(visit.campaign.id, CampaignChange(state="open"))
    assert visit.reason(token) == "unknown"
