"""Editing boxes and classes, and what becomes of edits that can't be saved."""

import pytest
from playwright.sync_api import Error, expect

from tests.browser.driving import (
    box_rows,
    button,
    click,
    drag,
    expect_accessible,
    expect_saved,
    on_screen,
    open_id,
    picture,
    press,
    press_and_move_on,
    region,
)
from tests.project.test_class_deletion import after_one_image, stop
from tests.support import draw_pictures, eventually
from vilod import Project
from vilod.project.records import Edit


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


def stored(page, server, image_id=1):
    expect_saved(page)
    card = server.call(f"/images/{image_id}")
    corners = ("x1", "y1", "x2", "y2")
    return card["state"], [[b["class_id"], *(round(b[c]) for c in corners)] for b in card["boxes"]]


def test_each_edit_saves_itself(page, server):
    assert stored(page, server) == ("draft", [[1, 10, 8, 40, 40]])
    drag(page, picture(page), (0.2, 0.3), (0.3, 0.4))
    drag(page, picture(page), (0.5, 0.6), (0.7, 0.8))
    assert stored(page, server) == ("draft", [[1, 20, 16, 70, 64]])
    page.mouse.move(*on_screen(picture(page), [(0.5, 0.5)])[0])
    press(page, "u Delete")
    assert stored(page, server) == ("draft", [])
    press(page, "Control+z Control+z Control+z Control+Shift+z")
    assert stored(page, server) == ("draft", [[1, 20, 16, 50, 48]])

    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Nothing here")
    expect_accessible(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    press_and_move_on(page, "e")
    assert stored(page, server) == ("done", [])
    page.goto(f"{server.origin}/label/1")
    button(page, "Take back the last saved change").click()
    expect(box_rows(page)).to_have_count(1)
    press_and_move_on(page, "s")
    assert stored(page, server) == ("skipped", [[1, 20, 16, 50, 48]])


def test_the_editor_works_by_keyboard_with_200_classes(page, server):
    with Project(server.project) as project:
        for number in range(2, 201):
            project.classes.add(f"species {number}")
    expect(region(page, "Classes").get_by_role("listitem")).to_have_count(200)
    press(page, "u ] ArrowRight Shift+ArrowDown Control+ArrowLeft 1 2 0")
    assert stored(page, server) == ("draft", [[120, 11, 18, 40, 50]])
    press(page, "Control+z")
    assert stored(page, server) == ("draft", [[1, 11, 18, 40, 50]])

    press(page, "] Control+d c")
    page.keyboard.type("ies 19")
    expect(page.get_by_role("option").first).to_contain_text("species 19")
    expect_accessible(page)
    press(page, "ArrowDown Enter")
    assert stored(page, server) == ("draft", [[1, 11, 18, 40, 50], [190, 18, 25, 47, 57]])
    press(page, "[ Delete x")
    click(page, picture(page), (0.7, 0.1), (0.9, 0.3), (0.8, 0.5), (0.6, 0.2))
    both = [[190, 18, 25, 47, 57], [190, 60, 8, 90, 40]]
    assert stored(page, server) == ("draft", both)

    press(page, "v b")
    page.get_by_role("slider", name="Brightness").press("End")
    expect(picture(page)).to_have_css("filter", "brightness(3) contrast(1)")
    button(page, "Reset").click()
    press_and_move_on(page, "Control+Enter")
    assert stored(page, server) == ("done", both)


def test_boxes_are_copied_from_the_previous_image(page, server):
    expect_saved(page)
    page.evaluate("history.replaceState({queue: [1, 2]}, '')")
    press(page, "Escape")
    press_and_move_on(page, "f")
    open_id(page)
    press(page, "p p")
    assert stored(page, server, 2) == ("draft", [[1, 10, 8, 40, 40]])
    press(page, "Control+Backspace")
    assert stored(page, server, 2) == ("draft", [])


def test_a_new_class_brings_a_quick_pass_and_can_be_merged_and_deleted(page, server):
    press_and_move_on(page, "Enter")
    expect(region(page, "Round")).to_contain_text("1 of 3 images done")
    page.get_by_label("New class").fill("dgo")
    page.keyboard.press("Enter")
    button(page, "Rename, merge or delete dgo").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("dog")
    button(page, "Rename").click()

    button(page, "Start a quick pass").click()
    expect(page.get_by_text("Check this image for: dog.")).to_be_visible()
    open_id(page)
    press_and_move_on(page, "Enter")
    expect_saved(page)
    expect(button(page, "Start a quick pass")).to_be_hidden()

    button(page, "Rename, merge or delete <i>cat").click()
    page.get_by_label("Merge into").select_option(label="dog")
    button(page, "Merge").click()
    expect(region(page, "Classes").get_by_role("listitem")).to_have_count(1)
    assert stored(page, server) == ("done", [[2, 10, 8, 40, 40]])
    button(page, "Rename, merge or delete dog").click()
    expect(page.get_by_role("dialog")).not_to_contain_text("dgo")
    expect_accessible(page)
    button(page, "Undo merge of <i>cat").click()
    expect(region(page, "Classes").get_by_role("listitem")).to_have_count(2)
    assert stored(page, server) == ("done", [[1, 10, 8, 40, 40]])

    button(page, "Rename, merge or delete <i>cat").click()
    button(page, "Delete class").click()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_accessible_name("Class “<i>cat”")
    button(page, "Delete class").click()
    button(page.get_by_role("dialog", name="Delete “<i>cat”?"), "Delete class").click()
    expect(region(page, "Classes").get_by_role("listitem")).to_have_count(1)
    assert stored(page, server) == ("done", [])
    page.get_by_text("Deleted (1)").click()
    button(page, "Restore <i>cat").click()
    expect(region(page, "Classes").get_by_role("listitem")).to_have_count(2)
    assert stored(page, server) == ("done", [[1, 10, 8, 40, 40]])


def test_a_partly_deleted_class_is_shown_once_and_can_be_restored_or_finished(page, server):
    press_and_move_on(page, "Enter")
    whole, classes = stored(page, server), region(page, "Classes")
    with Project(server.project) as project:
        project.labels.save(2, Edit(boxes=project.labels.cards()[0].boxes))

    def both_images():
        return [stored(page, server, image_id) for image_id in (1, 2)]

    def stop_a_deletion():
        assert both_images() == [whole, whole]
        with Project(server.project) as project, pytest.MonkeyPatch.context() as patch:
            after_one_image(patch, stop)
            with pytest.raises(KeyboardInterrupt):
                project.classes.delete(1)
        assert both_images() == [("done", []), whole]
        expect(classes.get_by_role("listitem")).to_contain_text("Partly deleted.")
        expect(classes.get_by_text("<i>cat")).to_have_count(1)

    stop_a_deletion()
    expect_accessible(page)
    button(classes, "Restore its boxes").click()
    expect(classes.get_by_role("listitem")).to_have_text("<i>cat2")

    stop_a_deletion()
    button(classes, "Finish deleting").click()
    button(page.get_by_role("dialog", name="Delete “<i>cat”?"), "Finish deleting").click()
    expect(classes.get_by_text("Deleted (1)")).to_be_visible()
    expect(classes.get_by_role("listitem")).to_have_count(0)
    assert both_images() == [("done", []), ("done", [])]


def test_two_tabs_never_overwrite_each_other_unseen(page, server, expected_errors):
    expected_errors.append("status of 409")
    expect_saved(page)
    other = page.context.new_page()
    other.goto(page.url)
    open_id(other)
    first, theirs, mine = [1, 10, 8, 40, 40], [1, 50, 8, 70, 40], [1, 60, 48, 90, 72]

    drag(other, picture(other), (0.5, 0.1), (0.7, 0.5))
    assert stored(other, server) == ("draft", [first, theirs])
    drag(page, picture(page), (0.6, 0.6), (0.9, 0.9))
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    assert stored(other, server) == ("draft", [first, theirs])
    button(page, "Keep my version").click()
    assert stored(page, server) == ("draft", [first, mine])

    press(other, "Delete")
    button(other, "Use the other version").click()
    expect(box_rows(other)).to_have_count(2)
    assert stored(other, server) == ("draft", [first, mine])


def test_edits_outlast_the_server_a_reload_and_the_tab(page, server, expected_errors):
    expected_errors.append("net::ERR_")
    address, boxes = page.url, [[1, 10, 8, 40, 40], [1, 50, 40, 80, 64]]
    expect_saved(page)
    server.stop()
    drag(page, picture(page), (0.5, 0.5), (0.8, 0.8))
    expect(page.get_by_role("status", name="Save state")).to_have_text("1 image not saved")
    expect_accessible(page)
    server.start()
    assert stored(page, server) == ("draft", boxes)

    server.stop()
    press(page, "Shift+ArrowRight")
    with pytest.raises(Error, match="ERR_CONNECTION_REFUSED"):
        page.reload()
    later = page.context.new_page()
    page.close()
    server.start()
    later.goto(address)
    eventually(lambda: stored(later, server) == ("draft", [boxes[0], [1, 60, 40, 90, 64]]))
    open_id(later)
    press(later, "[ ArrowUp")
    assert stored(later, server) == ("draft", [boxes[0], [1, 60, 39, 90, 63]])
