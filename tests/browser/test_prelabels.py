"""What the models offer in the editor, on real photos with real weights."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.driving import (
    box_rows,
    button,
    click,
    expect_accessible,
    expect_saved,
    open_id,
    picture,
    press,
    press_and_move_on,
)
from tests.support import eventually
from vilod import Project
from vilod.core.boxes import centres, iou


def corners(boxes):
    return np.array([[box[key] for key in ("x1", "y1", "x2", "y2")] for box in boxes])


def test_from_snapping_to_pre_labels(page, server, animals):
    with Project(server.project) as project:
        project.configure(auto_train=False)
        project.background.pause(True)
        project.add(animals)
        cards = [card.model_dump() for card in project.labels.cards()]
    done = next(card for card in cards if card["state"] == "done")
    fresh = next(card for card in cards if card["state"] == "unlabeled")
    server.start()

    page.goto(server.link.replace("/?", f"/label/{done['id']}?"))
    open_id(page)
    press(page, "Control+Backspace")
    eventually(lambda: server.call(f"/images/{done['id']}/proposals"))
    truth = corners(done["boxes"])
    middle = centres(truth) / [done["width"], done["height"]]
    picture(page).hover(force=True)
    expect(page.locator(".box.offered")).to_be_visible()
    click(page, picture(page), *middle.tolist())
    expect(box_rows(page)).to_have_count(1)
    expect_saved(page)
    assert iou(corners(server.call(f"/images/{done['id']}")["boxes"]), truth) > 0.7
    press(page, "Control+z Control+z")
    expect_saved(page)

    # The first pre-labels come by themselves.
    page.goto(f"{server.origin}/label/{fresh['id']}")
    server.call("/train", "POST", {})
    expect(box_rows(page).first).to_contain_text("pre-label")
    expect_accessible(page)
    proposed = box_rows(page).count()
    press(page, "h")
    expect(box_rows(page)).to_have_count(0)
    expect(button(page, "Finish image")).to_be_disabled()
    press(page, "h")
    expect(box_rows(page)).to_have_count(proposed)
    page.get_by_role("slider", name="Minimum confidence").press("Home")
    everything = len(server.call(f"/images/{fresh['id']}")["predictions"])
    expect(page.locator(".action-bar .primary")).to_contain_text(f"Accept {everything} ")
    button(page, "Back to each class’s own threshold").click()

    # A later model's wait to be asked for.
    def boxes():
        return page.locator(".layer").first.inner_html()

    expect(box_rows(page)).to_have_count(proposed)
    before = boxes()
    server.call(f"/images/{done['id']}/labels", "PUT", {"state": "skipped"})
    server.call("/train", "POST", {})
    expect(button(page, "Use newer")).to_be_visible()
    assert boxes() == before
    press(page, "r")
    press_and_move_on(page, "Enter")
    expect_saved(page)
    card = server.call(f"/images/{fresh['id']}")
    assert card["model_version"] == 2
    assert card["boxes"][0] == card["predictions"][0] | {"origin": "accepted"}
