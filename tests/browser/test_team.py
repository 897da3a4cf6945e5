"""From an empty server to a labeler's first box, and to her removal."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    WINDOW,
    button,
    drag,
    expect_accessible,
    expect_saved,
    open_id,
    picture,
    region,
)
from tests.support import draw_pictures, eventually, running
from tests.team.hosting import PASSWORD


@pytest.fixture
def server(tmp_path):
    with running("serve", "--home", tmp_path / "home", "--port", 0) as process:
        link = process.stdout.readline().strip()
        yield SimpleNamespace(link=link, origin=link.partition("/join")[0])


def enter(page, name, action):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    expect_accessible(page)
    button(page, action).click()


def go(page, menu, link):
    page.get_by_title(menu).click()
    page.get_by_role("navigation", name=menu).get_by_role("link", name=link).click()


def share_the_browser(lena, ada, origin):
    """Lena's edit is not saved when Ada signs in beside her. It waits for Lena."""
    editor, labels = lena.url, "**/labels"
    card = f"{origin}/p/b-birds-b/api/images/{open_id(lena)}"
    lena.on("dialog", lambda dialog: dialog.accept())
    lena.route(labels, lambda route: route.abort())
    drag(lena, picture(lena), (0.7, 0.7), (0.9, 0.9))
    expect(region(lena, "Boxes").get_by_role("listitem")).to_have_count(2)

    def sign_in(name):
        body = {"name": name, "password": PASSWORD}
        assert lena.request.post(f"{origin}/api/team/sign-in", data=body).ok

    sign_in("ada")
    with lena.expect_response(lambda answer: "/api/images/" in answer.url and answer.status == 401):
        lena.unroute(labels)
    lena.goto(f"{origin}/p/b-birds-b/")
    expect(region(lena, "Next step")).to_be_visible()
    expect_saved(lena)
    assert len(ada.request.get(card).json()["boxes"]) == 1

    sign_in("lena")
    lena.goto(editor)
    eventually(lambda: len(ada.request.get(card).json()["boxes"]) == 2)
    events = ada.request.get(f"{card}/history").json()["events"]
    assert {event["author"] for event in events} == {"lena"}
    expect_saved(lena)


def test_a_team_starts_labels_and_parts(page, browser, server, tmp_path, expected_errors):
    expected_errors.append("401")
    page.goto(server.link)
    enter(page, "ada", "Create the account")
    page.get_by_role("link", name="Administration").click()
    page.get_by_label("Folder on the server").fill(str(draw_pictures(tmp_path / "pictures", 4)))
    button(page, "Allow").click()
    expect(region(page, "Allowed folders")).to_contain_text("pictures")
    expect_accessible(page)

    page.get_by_role("link", name="Projects", exact=True).click()
    button(page, "New project").click()
    page.get_by_label("Title").fill("<b>Birds</b>")
    button(page, "Create the project").click()
    button(page, "Add this folder").click()
    page.get_by_label("New class").fill("gull")
    page.keyboard.press("Enter")
    expect(region(page, "Classes")).to_contain_text("gull")
    expect_accessible(page)
    go(page, "Switch project", "Members")
    button(page, "Create link").click()
    link = page.get_by_label("Invitation link").input_value()

    with browser.new_context(viewport=WINDOW, color_scheme="dark", reduced_motion="reduce") as own:
        lena, refused = own.new_page(), []
        lena.set_default_timeout(120_000)
        lena.on("response", lambda answer: answer.status == 403 and refused.append(answer.url))
        lena.goto(f"{link}%20")
        expect(lena.get_by_role("heading")).to_have_text("Join <b>Birds</b>")
        enter(lena, "lena", "Create the account")
        start = lena.get_by_role("button", name="Start labeling")
        expect(start).to_be_visible()
        views = lena.get_by_role("navigation", name="Views").get_by_role("link")
        expect(views).to_have_text(["Label", "People"])
        for name in ("Export", "Train now", "Round settings", "Layout of the map"):
            expect(button(lena, name)).to_have_count(0)
        expect_accessible(lena)
        start.click()
        open_id(lena)
        drag(lena, picture(lena), (0.2, 0.2), (0.6, 0.6))
        expect(region(lena, "Boxes").get_by_role("listitem")).to_have_count(1)
        expect_saved(lena)
        assert "/p/b-birds-b/label/" in lena.url

        share_the_browser(lena, page, server.origin)

        go(lena, "Your account", "Password and tokens")
        lena.get_by_label("What will use it").fill("my script")
        button(lena, "Create token").click()
        assert lena.get_by_label("Token", exact=True).input_value().startswith("vilod_")
        expect_accessible(lena)
        lena.get_by_title("Your account").click()
        button(lena, "Sign out").click()
        lena.wait_for_url("**/sign-in")
        lena.goto(f"{server.origin}/p/b-birds-b/training")
        enter(lena, "lena", "Sign in")
        expect(region(lena, "Next step")).to_be_visible()
        assert refused == []

        page.reload()
        expect(page.get_by_label("Role of lena")).to_be_visible()
        expect_accessible(page)
        page.get_by_label("Role of lena").select_option("reviewer")
        expect(views.filter(has_text="Training")).to_be_visible()
        button(page, "Remove").click()
        button(page.get_by_role("dialog"), "Remove").click()
        expect(lena.get_by_text("This project is not open to you")).to_be_visible()

    go(page, "Switch project", "All projects")
    expect(page.get_by_role("link", name="Birds")).to_contain_text("images done")
    expect_accessible(page)
