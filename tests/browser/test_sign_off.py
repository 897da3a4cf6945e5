"""A labeler and a reviewer, who take turns in one browser."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    button,
    drag,
    expect_accessible,
    expect_saved,
    open_id,
    picture,
    press_and_move_on,
    region,
)
from tests.support import eventually
from tests.team.hosting import PASSWORD, hosting, populate
from vilod import Team


@pytest.fixture
def server(tmp_path):
    with Team(tmp_path / "home", serving=True) as team:
        populate(team, tmp_path / "pictures")
        birds = team.projects.open("birds")
        birds.suggest(3, strategy="random")
        with hosting(team) as host:
            yield SimpleNamespace(origin=host.url, birds=birds)


def visit(page, server, name, path=""):
    page.goto("about:blank")
    login = {"name": name, "password": PASSWORD}
    assert page.request.post(f"{server.origin}/api/team/sign-in", data=login).ok
    page.goto(f"{server.origin}/p/birds/{path}")


def draw_and_finish(page, *corners):
    image_id = open_id(page)
    drag(page, picture(page), *corners)
    press_and_move_on(page, "Enter")
    expect_saved(page)
    return image_id


def test_lease_send_back_correct_and_approve(page, server):
    otto = server.birds.acting_as("otto")
    taken = otto.leases.next().image_id
    visit(page, server, "lena", f"label/{taken}")
    expect(region(page, "Image in use")).to_contain_text("otto has this image open")
    expect_accessible(page)
    press_and_move_on(page, "Enter")
    first, second = (draw_and_finish(page, (0.1, 0.1), (0.4, 0.4)) for _ in range(2))
    assert {first, second, taken} == {1, 2, 3}
    page.get_by_role("button", name="Continue labeling").click()
    expect(region(page, "Next step")).to_contain_text("Others have every image")
    otto.leases.release(taken)

    visit(page, server, "rita", "people")
    waiting = page.get_by_role("status", name="Waiting")
    expect(waiting).to_contain_text("2 images")
    expect(page.get_by_role("button", name="Approve")).to_be_enabled()
    expect_accessible(page)
    page.keyboard.press("Enter")
    expect(waiting).to_contain_text("1 image ")
    expect(page.get_by_role("button", name="Approve")).to_be_enabled()
    page.keyboard.press("b")
    expect(page.get_by_label("Comment")).to_be_focused()
    page.keyboard.type("<i>One</i> is missed")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing waits for a review")).to_be_visible()

    visit(page, server, "lena")
    page.get_by_role("button", name="See what to change").click()
    expect(region(page, "Sent back")).to_contain_text("<i>One</i> is missed")
    assert draw_and_finish(page, (0.6, 0.6), (0.9, 0.9)) == second
    assert open_id(page) == taken
    eventually(lambda: otto.leases.hold(taken).holder == "lena" or otto.leases.release(taken))
    button(page, "Map").click()
    eventually(lambda: otto.leases.hold(taken).holder is None)

    visit(page, server, "rita", "people")
    expect(region(page, "Image to review")).to_contain_text("2 boxes, finished by lena")
    page.get_by_role("button", name="Approve").click()
    page.get_by_role("link", name="Figures").click()
    # Two of her first boxes agree with two of the three that were approved.
    expect(page.get_by_role("row", name="lena")).to_contain_text("80% on 2 images")
    expect_accessible(page)
    page.get_by_role("link", name="rita", exact=True).click()
    expect(page.get_by_role("list", name="History").get_by_role("listitem")).to_have_count(3)
    expect_accessible(page)

    visit(page, server, "otto", "data")
    button(page, "Fork").click()
    page.get_by_label("Title").fill("Lena's way")
    page.get_by_label("Owned by").select_option("lena")
    button(page, "Create the fork").click()
    expect(page).to_have_url(f"{server.origin}/p/lena-s-way/")
