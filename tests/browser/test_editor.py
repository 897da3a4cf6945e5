"""Editing boxes and classes, and what becomes of edits that can't be saved."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    box_rows,
    button,
    drag,
    expect_saved,
    open_id,
    picture,
    press_and_move_on,
    region,
)
from tests.support import draw_pictures


@pytest.fixture(autouse=True)
def first_box(page, server, tmp_path):
    """Image 1, of 100 × 80 pixels, is open and has a box of a class that was named in place."""
    server.start()
    server.call("/pause", "PUT", {"paused": True})
    server.call("/settings", "PATCH", {"auto_train": False})
    server.call("/sources", "POST", {"path": str(draw_pictures(tmp_path / "pictures", 3))})
    page.goto(server.link.replace("/?", "/label/1?"))
    open_id(page)
    drag(page, picture(page), (0.1, 0.1), (0.4, 0.5))
    page.keyboard.type("<i>cat\n")
    expect(box_rows(page)).to_have_text(["<i>cat"])


def stored(page, server):
    expect_saved(page)
    card = server.call("/images/1")
    corners = ("x1", "y1", "x2", "y2")
    return card["state"], [[b["class_id"], *(round(b[c]) for c in corners)] for b in card["boxes"]]


def test_each_edit_saves_itself(page, server):
    assert stored(page, server) == ("draft", [[1, 10, 8, 40, 40]])
    drag(page, picture(page), (0.2, 0.3), (0.3, 0.4))
    drag(page, picture(page), (0.5, 0.6), (0.7, 0.8))
    assert stored(page, server) == ("draft", [[1, 20, 16, 70, 64]])
    page.keyboard.press("Delete")
    assert stored(page, server) == ("draft", [])
    for key in ("Control+z", "Control+z", "Control+z", "Control+Shift+z"):
        page.keyboard.press(key)
    assert stored(page, server) == ("draft", [[1, 20, 16, 50, 48]])

    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Nothing here")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    press_and_move_on(page, "e")
    assert stored(page, server) == ("done", [])
    page.goto(f"{server.origin}/label/1")
    button(page, "Take back the last saved change").click()
    expect(box_rows(page)).to_have_count(1)
    press_and_move_on(page, "s")
    assert stored(page, server) == ("skipped", [[1, 20, 16, 50, 48]])


def test_a_new_class_brings_a_quick_pass_and_can_be_merged(page, server):
    press_and_move_on(page, "Enter")
    expect(region(page, "Round")).to_contain_text("1 of 3 images done")
    page.get_by_label("New class").fill("dgo")
    page.keyboard.press("Enter")
    button(page, "Rename or merge dgo").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("dog")
    button(page, "Rename").click()

    button(page, "Start a quick pass").click()
    expect(page.get_by_text("Check this image for: dog.")).to_be_visible()
    open_id(page)
    press_and_move_on(page, "Enter")
    expect_saved(page)
    expect(button(page, "Start a quick pass")).to_be_hidden()

    button(page, "Rename or merge <i>cat").click()
    page.get_by_label("Merge into").select_option(label="dog")
    button(page, "Merge").click()
    expect(region(page, "Classes").get_by_role("listitem")).to_have_count(1)
    assert stored(page, server) == ("done", [[2, 10, 8, 40, 40]])


def test_no_edit_is_lost_or_overwritten_unseen(page, server, expected_errors):
    expected_errors += ["status of 409", "net::ERR_"]
    theirs = {"state": "draft", "boxes": [{"class_id": 1, "x1": 1, "y1": 2, "x2": 3, "y2": 4}]}

    def edit_in_conflict(*path):
        expect_saved(page)
        server.call("/images/1/labels", "PUT", theirs)
        drag(page, picture(page), *path)
        expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
        assert len(server.call("/images/1")["boxes"]) == 1

    edit_in_conflict((0.6, 0.6), (0.9, 0.9))
    button(page, "Keep my version").click()
    assert stored(page, server) == ("draft", [[1, 10, 8, 40, 40], [1, 60, 48, 90, 72]])
    edit_in_conflict((0.6, 0.1), (0.9, 0.4))
    button(page, "Use the other version").click()
    expect(box_rows(page)).to_have_count(1)
    assert stored(page, server) == ("draft", [[1, 1, 2, 3, 4]])

    page.route("**/labels", lambda route: route.abort())
    open_id(page)
    drag(page, picture(page), (0.5, 0.5), (0.8, 0.8))
    expect(page.get_by_role("status", name="Save state")).to_have_text("1 image not saved")
    page.reload()
    expect(box_rows(page)).to_have_count(2)
    page.unroute("**/labels")
    assert stored(page, server) == ("draft", [[1, 1, 2, 3, 4], [1, 50, 40, 80, 64]])
