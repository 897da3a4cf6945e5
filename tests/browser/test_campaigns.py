"""The Crowd view, as an owner goes through it."""

import re

from playwright.sync_api import expect

from tests.browser.driving import button, drag, expect_accessible, region
from tests.support import eventually
from vilod.project.campaigns.task_records import Answer


def test_open_share_follow_review_and_close_a_campaign(
    small_project, server, page, expected_errors
):
    project = small_project
    project.configure(auto_train=False)
    project.background.pause(True)
    server.start()
    page.goto(server.link)
    page.get_by_role("link", name="Crowd").click()
    button(page, "Open a campaign").click()
    page.get_by_label("Title").fill("Pets")
    page.get_by_label("Corrected images per round").fill("2")
    page.get_by_label("Mark the objects").fill("0")
    page.get_by_text("More settings").click()
    page.get_by_label("Retired images rechecked").fill("7")
    expect_accessible(page)
    button(page, "Open the campaign").click()

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(page, "Copy: Volunteers’ page").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    (campaign,) = project.campaigns.all()
    link = f"{server.origin}/open/crowd/{campaign.link}"
    assert page.evaluate("navigator.clipboard.readText()") == link
    assert (campaign.settings.batch, campaign.settings.recheck) == (2, 0.07)

    expected_errors.append("400")
    page.get_by_label("Sites that may show it").fill("*.example.org")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("not a site's address")
    page.get_by_label("Sites that may show it").fill("https://example.org/join")
    button(page, "Save").click()
    snippet = page.get_by_role("textbox", name="Snippet")
    expect(snippet).to_have_value(f'<script src="{link}/widget.js" async></script>')
    secret = page.get_by_role("textbox", name="Secret").input_value()
    assert project.widgets.verify(secret, "made up").reason == "unknown"
    expect_accessible(page)

    page.get_by_role("link", name="Dashboard").click()
    who = campaign.link, project.crowd.join(campaign.link).key
    ticket = eventually(lambda: project.crowd.take(*who).task).ticket
    project.crowd.picture(*who, ticket)
    project.crowd.answer(*who, ticket, Answer(boxes=[]))
    expect(region(page, "Summary")).to_contain_text("Volunteers1Trusted0Active now1Answers1")
    expect_accessible(page)

    page.get_by_role("link", name="Review queue").click()
    expect(region(page, "Votes")).to_contain_text("0 boxes")
    drag(page, region(page, "Task").get_by_role("img"), (0.1, 0.1), (0.5, 0.5))
    expect_accessible(page)
    button(page, "Send 1 box").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()

    page.get_by_role("link", name="Volunteers").click()
    button(page, "Block No. 1").click()
    expect(button(page, "Unblock No. 1")).to_be_visible()
    expect_accessible(page)

    page.get_by_role("link", name="Dashboard").click()
    expect(region(page, "Rounds")).to_contain_text("1 of 2 corrected images")
    button(page, "Pause").click()
    expect(region(page, "Summary")).to_contain_text("Paused")
    button(page, "Close campaign").click()
    button(page.get_by_role("dialog"), "Close campaign").click()
    expect(region(page, "Summary")).to_contain_text("Closed by an owner")
    assert project.crowd.welcome(campaign.link).state == "ended"
    button(page, re.compile("Learned 1")).click()
    expect(page).to_have_url(re.compile("show=selection"))
    assert page.evaluate("history.state.selection") == project.campaigns.images(
        campaign.id, "learned"
    )
