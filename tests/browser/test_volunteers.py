"""Volunteers on a phone, in the game and on another site. The project is on a team's server."""

import re
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from tests.browser.driving import button, expect_accessible, on_screen, region, watched_page
from tests.safari import ZEBRA, make_safari
from tests.team.hosting import hosting
from vilod import Team
from vilod.project.campaigns.campaign_records import CampaignChange, NewCampaign
from vilod.project.campaigns.task_records import Answer
from vilod.project.widget.records import WidgetChange

PHONE = {"viewport": {"width": 360, "height": 660}, "has_touch": True, "is_mobile": True}
PACE = {"yes_no_seconds": 0.2, "count_seconds": 0.2, "mark_seconds": 0.2}
NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw Error('denied') }})"


@pytest.fixture(scope="module")
def host(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("volunteers")
    make_safari(data, folder).close()
    with Team(folder / "team") as team, hosting(team) as host:
        team.roots.allow(folder / "photos")
        team.projects.create("Safari")
        host.project = team.projects.open("safari")
        host.project.add(folder / "photos")
        host.address = f"{host.url}/p/safari"
        yield host


def open_campaign(host, images):
    """On so many unlabeled images, with no hidden tasks. Returns it, and its link."""
    unlabeled = [card.id for card in host.project.labels.cards() if card.state == "unlabeled"]
    wanted = NewCampaign(title="Safari <b>", settings=PACE, within=unlabeled[-images:])
    campaign = host.project.campaigns.open(wanted)
    host.project.advance_campaigns()
    return campaign, f"{host.address}/open/crowd/{campaign.link}"


def open_tasks(host, campaign):
    return host.project.campaigns.disputes(campaign.id, everything=True).tasks


def kind_of(scope):
    return region(scope, "Task").get_attribute("data-kind")


def answer_a_check(scope):
    if kind_of(scope) == "yes_no":
        button(scope, "Yes").tap()
    else:
        button(scope, "One more").tap()
        button(scope, "Send").tap()


def touch(page, over, *fingers):
    """Each finger is a path, in shares of the element."""
    session = page.context.new_cdp_session(page)
    steps = zip(*(on_screen(over, finger) for finger in fingers), strict=True)
    for number, places in enumerate([*steps, []]):
        points = [{"id": n, "x": x, "y": y} for n, (x, y) in enumerate(places)]
        kind = "touchStart" if number == 0 else "touchMove" if points else "touchEnd"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    session.detach()


def mark_a_zebra(page):
    picture, boxes = region(page, "Task").get_by_role("img"), page.locator(".task-box")
    width = picture.bounding_box()["width"]
    touch(page, picture, [(0.4, 0.5), (0.3, 0.5)], [(0.6, 0.5), (0.7, 0.5)])
    expect(picture).not_to_have_css("width", f"{width:g}px")
    assert picture.bounding_box()["width"] == pytest.approx(2 * width, rel=0.03)
    expect(boxes).to_have_count(0)

    touch(page, picture, [(0.3, 0.3), (0.4, 0.4), (0.5, 0.6)])
    touch(page, picture, [(0.6, 0.3), (0.65, 0.4), (0.7, 0.5)])
    expect(boxes).to_have_count(2)
    button(page, "Undo").tap()
    expect(boxes).to_have_count(1)  # A tap becomes a click later, and the next touch may be first.
    touch(page, picture, [(0.4, 0.45)])
    button(page, "zebra").tap()
    touch(page, picture, [(0.5, 0.6), (0.55, 0.6), (0.6, 0.6)])
    expect_accessible(page)
    expect(button(page, "Send 1 box")).to_be_visible()
    page.reload()
    button(page, "Send 1 box").tap()


def test_a_volunteer_on_a_phone_does_all_three_kinds(browser, host):
    campaign, link = open_campaign(host, 2)
    wrong = next(task for task in open_tasks(host, campaign) if task.question.kind == "count")
    host.project.campaigns.settle(campaign.id, wrong.id, Answer(count=9))
    host.project.advance_campaigns()

    with watched_page(browser, lambda: [host.url], ["DISCONNECTED"], **PHONE) as page:
        page.goto(link)
        expect(page.get_by_role("heading")).to_have_text("Safari <b>")
        expect_accessible(page)
        button(page, "Start").tap()
        done, seen = page.get_by_text("Nothing left for you right now"), []
        while True:
            expect(region(page, "Task").or_(done)).to_be_visible()
            if done.is_visible():
                break
            seen.append(kind := kind_of(page))
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            if seen.count(kind) > 1:
                button(page, "This is unclear").tap()
            elif kind == "mark":
                mark_a_zebra(page)
            elif kind == "count":
                for share in (0.2, 0.5, 0.8, 0.5):
                    touch(page, region(page, "Task").get_by_role("img"), [(share, 0.3)])
                expect_accessible(page)
                button(page, "Send").tap()
            else:
                expect_accessible(page)
                page.context.set_offline(True)
                button(page, "No").tap()
                expect(page.get_by_text("Your answer is kept")).to_be_visible()
                page.goto("about:blank")
                page.context.set_offline(False)
                page.goto(link)
            expect(page.get_by_label("Your answers")).to_contain_text(f"{len(seen)} answer")

        given = [(t.question, v.answer) for t in open_tasks(host, campaign) for v in t.votes]
        assert Answer(yes=False) in [answer for _, answer in given]
        assert Answer(count=2) in [answer for _, answer in given]
        ((image, (box,)),) = [(question, a.boxes) for question, a in given if a.boxes]
        drawn = (box.x1 / image.width, box.y1 / image.height, box.x2 / image.width)
        assert (box.class_id, drawn) == (ZEBRA, pytest.approx((0.3, 0.3, 0.6), abs=0.01))
        assert any(answer.unclear for _, answer in given)

        host.project.campaigns.change(campaign.id, CampaignChange(state="ended"))
        expect(page.get_by_text("The campaign is over")).to_be_visible()
        assert page.context.cookies() == []


def test_in_the_game_an_answer_earns_a_move(browser, host):
    campaign, link = open_campaign(host, 2)
    with watched_page(browser, lambda: [host.url], [], **PHONE) as page:
        page.goto(link)
        page.get_by_role("link", name="Answer in a game").tap()
        moves, column = page.get_by_label("Moves"), button(page, re.compile("Column 1"))
        column.tap()
        expect(page.locator(".board .rival")).to_have_count(1)
        expect(moves).to_have_text("0 moves in hand")
        expect_accessible(page)

        column.tap()
        answer_a_check(page)
        expect(moves).to_have_text("1 move in hand")
        assert host.project.campaigns.volunteers(campaign.id)[0].answers == 1
        page.reload()
        column.tap()
        expect(page.locator(".board .you")).to_have_count(2)

        host.project.campaigns.change(campaign.id, CampaignChange(state="paused"))
        button(page, "Answer to earn a move").tap()
        expect(page.get_by_text("these moves are free")).to_be_visible()


@contextmanager
def other_site(script, verify):
    """A page with a form, whose server shows what `verify` says about its token. Yields a port."""

    class Site(BaseHTTPRequestHandler):
        def do_GET(self):
            self.show(f'<form method="post"><script src="{script}" async></script><button>Join')

        def do_POST(self):
            form = parse_qs(self.rfile.read(int(self.headers["content-length"])).decode())
            self.show(verify(form["vilod-token"][0]))

        def show(self, html):
            self.send_response(200)
            self.send_header("content-type", "text/html")
            self.end_headers()
            self.wfile.write(html.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def test_the_widget_works_on_an_allowed_site_and_on_no_other(browser, host):
    campaign, link = open_campaign(host, 2)
    secret, http = host.project.widgets.new_secret(campaign.id).secret, host.client()

    def verify(token):
        inquiry = {"secret": secret, "token": token}
        found = http.post("/p/safari/api/open/widget/verify", json=inquiry).json()
        return "Welcome" if found["success"] else found["reason"]

    with other_site(f"{link}/widget.js", verify) as port:
        # By another name, so that the browser takes the frame for a third party's.
        allowed, other = f"http://localhost:{port}", f"http://127.0.0.1:{port}"
        host.project.widgets.change(campaign.id, WidgetChange(origins=[allowed]))
        errors = ["frame-ancestors", "403"]
        with watched_page(browser, lambda: [host.url, allowed, other], errors, **PHONE) as page:
            page.add_init_script(NO_STORAGE)
            page.goto(allowed)
            widget, field = page.frame_locator("iframe"), page.locator("[name=vilod-token]")
            address = page.locator("iframe").get_attribute("src")
            button(widget, "Start").tap()
            for number in "12":
                expect(widget.get_by_text(f"{number} of 2")).to_be_visible()
                expect(field).to_have_value("")
                answer_a_check(widget)
            expect(field).not_to_have_value("")
            expect_accessible(page, page.frames[1])
            token = field.input_value()
            button(page, "Join").tap()
            expect(page.locator("body")).to_have_text("Welcome")
            assert (verify(token), page.context.cookies()) == ("used", [])

            page.goto(other)
            expect(page.get_by_role("alert")).to_contain_text(
                f"Is {other} among the widget’s sites"
            )
            # Nor does it help to give the allowed site's name, or to frame another of the pages.
            for source in (address, link):
                with page.expect_console_message(lambda line: "frame-ancestors" in line.text):
                    page.set_content(f'<iframe src="{source}"></iframe>')

    answers = [http.get(url) for url in (link, f"{link}/game", address, f"{link}/widget.js")]
    framers = [re.search("ancestors (.*?);", a.headers["content-security-policy"]) for a in answers]
    assert [found[1] for found in framers] == ["'none'", "'none'", allowed, "'none'"]
    loaders = [answer.headers["cross-origin-resource-policy"] for answer in answers]
    assert loaders == [*["same-origin"] * 3, "cross-origin"]
