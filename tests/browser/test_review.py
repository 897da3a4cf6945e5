"""Reviewing objects in the page."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.browser.driving import (
    box_rows,
    button,
    drag,
    expect_accessible,
    expect_saved,
    open_id,
    press,
)
from tests.support import draw_pictures, slow
from vilod import Project
from vilod.project.reviewing.objects import Found


def tiles(page):
    return page.get_by_role("listbox", name="Objects").get_by_role("option")


def chosen(page):
    return page.get_by_role("listbox", name="Objects").get_by_role("option", selected=True)


def expect_news(page, text):
    expect(page.get_by_role("status", name="Last verdict")).to_contain_text(text)


def enter(page):
    """Enter does nothing until the pictures are there."""
    expect(page.locator(".sheet-tiles img").first).to_be_visible()
    for picture in page.locator(".sheet-tiles img").all():
        expect(picture).to_have_js_property("complete", True)
    press(page, "Enter")


def test_selecting_judging_and_finishing(page, server, tmp_path, expected_errors):
    with Project(server.project) as project:
        project.configure(auto_train=False)
        project.background.pause(True)
        project.add(draw_pictures(tmp_path / "pictures", 4))
        for name in ("cat", "dog"):
            project.classes.add(name)
        corners = np.array([[x, y, x + 20, y + 30] for x in (2, 26, 50, 74) for y in (4, 44)])
        found = Found(corners, np.full(8, 0.8), np.ones(8, int))
        nothing = Found(corners[:0], np.empty(0))
        project.objects.add({1: found, 2: found, 3: found, 4: nothing}, "model")
    server.start()
    page.goto(server.link.replace("/?", "/auto/review?"))
    expect(tiles(page)).to_have_count(24)

    tiles(page).nth(0).click()
    tiles(page).nth(2).click(modifiers=["Shift"])
    expect(chosen(page)).to_have_count(3)
    expect_accessible(page)
    press(page, "Control+a")
    expect(chosen(page)).to_have_count(24)
    press(page, "Escape")
    drag(page, tiles(page).nth(1), (0.5, 0.5), (1.5, 1.5))
    expect(chosen(page)).to_have_count(4)
    press(page, "Escape")

    # While the answer is out, nothing says that the verdict is saved.
    held = []
    page.route("**/api/review/verdicts", lambda route: held.append(route), times=1)
    tiles(page).nth(0).click()
    press(page, "Shift+ArrowRight x")
    expect(tiles(page).filter(has_text="Saving")).to_have_count(2)
    expect(page.get_by_role("status", name="Save state")).to_have_text("Saving…")
    expected_errors.append("ERR_FAILED")
    held[0].abort()
    expect_news(page, "Not saved")
    expect(tiles(page).filter(has_text=re.compile("Saving|Rejected"))).to_have_count(0)

    press(page, "ArrowLeft ArrowLeft x u 2 a Control+z")
    expect_news(page, "Took back")
    expect_saved(page)
    boxes = server.call("/images/1")["boxes"]
    assert [(box["class_id"], box["ignore"]) for box in boxes] == [(1, True), (2, False)]
    assert server.call("/review")["rejected"] == 1

    page.get_by_role("link", name="Review", exact=True).click()  # It must not keep Enter.
    enter(page)
    expect(button(page, "Check 4 images for anything missed Enter")).to_be_visible()
    assert server.call("/status")["labeled"] == 0
    press(page, "Enter")
    button(page, "Hold back 01.png").click()
    expect_accessible(page)
    enter(page)
    expect_news(page, "3 images done")
    expect(page.get_by_text("No image waits")).to_be_visible()
    press(page, "Control+z")
    expect(button(page, "Hold back 00.png")).to_be_visible()
    enter(page)
    expect(page.get_by_text("No image waits")).to_be_visible()
    assert server.call("/status")["states"] == {"done": 3, "draft": 1, "skipped": 0, "unlabeled": 0}

    page.get_by_role("link", name="Held back").click()
    button(page, "Open 01.png in the editor").click()
    assert open_id(page) == 2
    expect(box_rows(page)).to_have_count(8)
    press(page, "Enter")
    expect(page.get_by_text("No image is held back")).to_be_visible()


@slow
def test_pre_labels_the_map_and_more_like_this(page, server, animals):
    with Project(server.project) as project:
        project.configure(auto_train=False)
        project.add(animals)
        project.train()
        project.index()
        zebra = next(known.id for known in project.classes.all() if known.name == "zebra")
        cards = project.labels.cards()
    # The last of them, as the data set calls some rhinos zebras.
    example = [card for card in cards if card.boxes and card.boxes[0].class_id == zebra][-1]
    server.start()

    page.goto(server.link.replace("/?", f"/label/{example.id}?"))
    open_id(page)
    press(page, "] m")
    expect(page.get_by_role("heading", name="More like this")).to_be_visible()
    expect(tiles(page).first).to_be_visible()
    found = server.call("/review/objects", "POST", {"ids": server.call("/review/like")["ids"]})
    zebras = {c.id for c in cards if c.predictions[0].class_id == zebra and c.state != "done"}
    assert {one["image_id"] for one in found["objects"]} == zebras
    press(page, "a")
    expect_news(page, "1 object accepted")

    page.get_by_role("link", name="All classes").click()
    button(page, "Fetch pre-labels").click()
    elephant = tiles(page).filter(has_text="elephant")
    expect(elephant.nth(1)).to_be_visible()
    elephant.first.click()
    press(page, "a m")
    expect(page.get_by_role("heading", name="More like this")).to_be_visible()
    expect(tiles(page).first).to_contain_text("elephant")

    page.get_by_role("link", name="Object map").click()
    button(page, "After").click()
    surface = page.get_by_role("application", name="Map of")
    drag(page, surface, (0.02, 0.1), (0.98, 0.1), (0.98, 0.98), (0.02, 0.98))
    summary = server.call("/review")
    expect(tiles(page)).to_have_count(sum(summary["open"].values()) + summary["other"])
    expect_accessible(page)
