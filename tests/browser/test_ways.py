"""Two of the ways of working in Holm's VILOD thesis: by exploration, and by uncertainty."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    box_rows,
    button,
    drag,
    expect_accessible,
    expect_saved,
    open_id,
    press_and_move_on,
    region,
)
from tests.support import draw_pictures, eventually
from vilod import Project

MARGIN = 64
ELEPHANTS, ZEBRAS = range(1, 7), range(10, 13)
"""The three images between them show rhinos, which the data set labels as zebras."""


@pytest.fixture
def atlas(page, server, animals, tmp_path):
    """The map of a trained project, with two suggestions and two test images."""
    with Project(server.project) as project:
        project.add(animals)
        project.train()
        project.index()
        project.suggest(2)
        project.add(draw_pictures(tmp_path / "held", 2), split="test")
        project.configure(auto_train=False)
        project.background.pause(True)
    server.start()
    page.goto(server.link)
    atlas = page.get_by_role("application", name="Map of 12 images")
    expect(atlas).to_be_visible()
    return atlas


def spots(server, atlas):
    """Where the unzoomed map shows each image, in shares of its width and height."""
    points, area = server.call("/find", "POST", {}), atlas.bounding_box()
    size = np.array([area["width"], area["height"]])
    places = np.array(points["place"])
    scale = ((size - 2 * MARGIN) / np.ptp(places, axis=0)).min()
    centred = places - (places.min(axis=0) + places.max(axis=0)) / 2
    return dict(zip(points["id"], 0.5 + centred * scale / size, strict=True))


def lasso(page, atlas, around, key=None):
    (left, top), (right, bottom) = np.min(around, axis=0) - 0.02, np.max(around, axis=0) + 0.02
    if key:
        page.keyboard.down(key)
    drag(page, atlas, (left, top), (right, top), (right, bottom), (left, bottom))
    if key:
        page.keyboard.up(key)


def hover(page, atlas, spot):
    area = atlas.bounding_box()
    page.mouse.move(area["x"] + spot[0] * area["width"], area["y"] + spot[1] * area["height"])


def expect_listed(page, count):
    head = region(page, "Images").get_by_text(re.compile(r"^\d+ images?$"))
    expect(head).to_have_text(re.compile(f"^{count} "))


def selection(page):
    return page.evaluate("history.state?.selection")


def expect_selected(page, ids):
    eventually(lambda: sorted(selection(page) or []) == list(ids))


def test_exploring_the_structure(page, server, atlas):
    button(page, "Layout of the map").click()
    page.get_by_label("Method").select_option("pca")
    expect_accessible(page)
    button(page, "Redraw the map").click()
    page.get_by_label("Colour").select_option("cluster")
    eventually(lambda: server.call("/map")["clusters"])
    page.get_by_label("Number of clusters").select_option("2")
    eventually(lambda: all(job["kind"] != "arrange" for job in server.call("/status")["jobs"]))
    expect(page.get_by_label("Number of clusters")).to_contain_text("2 clusters")
    button(page, "Cluster 2").click()
    expect_selected(page, ZEBRAS)

    at = spots(server, atlas)
    lasso(page, atlas, [at[key] for key in ELEPHANTS])
    expect_selected(page, ELEPHANTS)
    lasso(page, atlas, [at[key] for key in ZEBRAS], "Shift")
    expect_listed(page, 9)
    lasso(page, atlas, [at[key] for key in ZEBRAS], "Alt")
    expect_selected(page, ELEPHANTS)

    hover(page, atlas, at[10])
    expect(page.get_by_role("tooltip")).to_contain_text(server.call("/images/10")["name"])
    expect(page.get_by_role("tooltip").locator("rect")).to_have_count(1)
    page.keyboard.press("m")
    expect_listed(page, 12)
    assert sorted(selection(page)[:3]) == list(ZEBRAS)

    expect(atlas.locator("img")).to_have_count(0)
    page.mouse.wheel(0, -600)
    # Of pictures that would overlap, a suggested one shows.
    expect(atlas.locator("img[src^='/api/images/1']").first).to_be_visible()
    expect_accessible(page)
    button(page, "Fit (0)").click()

    button(page, "Filter").click()
    page.get_by_label("Filter by class").select_option(label="zebra")
    expect_listed(page, 6)
    page.get_by_label("Filter by state").select_option("unlabeled")
    expect_listed(page, 2)
    lasso(page, atlas, list(spots(server, atlas).values()))
    expect_selected(page, [11, 12])
    expect_accessible(page)

    button(page, "Label selection").click()
    for _ in range(2):
        open_id(page)
        expect(box_rows(page).first).to_contain_text("zebra")
        press_and_move_on(page, "Enter")
    expect_saved(page)
    page.reload()
    expect(page.get_by_label("Colour")).to_have_value("cluster")
    page.get_by_label("Filter by state").select_option("done")
    expect_listed(page, 6)
    page.get_by_label("Find by name").fill("<b>no such name")
    expect(region(page, "Images")).to_contain_text("No image of this list meets the filter")
    button(page, "Reset").click()
    button(page, "Test").click()
    expect_listed(page, 2)


def test_following_the_uncertainty(page, server, atlas):
    heat = page.get_by_role("img", name="Uncertainty heat map")
    total = heat.locator("path").last.get_attribute("d")
    page.get_by_role("combobox", name="Heat").select_option("mean")
    expect(heat.locator("path").last).not_to_have_attribute("d", total)
    page.get_by_label("Colour").select_option("uncertainty")
    page.get_by_role("switch", name="Heat map").click()
    expect(heat).to_be_hidden()
    for layer in ("Heat map", "Unlabeled", "Done"):
        page.get_by_role("switch", name=layer).click()
    expect(heat).to_be_visible()

    first, second = server.call("/suggestions")
    lasso(page, atlas, list(spots(server, atlas).values()))
    expect_selected(page, sorted([first["id"], second["id"]]))
    images = region(page, "Images")
    expect(images).to_contain_text(first["reason"])
    expect_accessible(page)

    button(page, "Suggested").click()
    button(images, "Skip, and suggest another").first.press("Enter")
    expect_listed(page, 3)
    button(page, "Continue labeling").click()
    assert open_id(page) == second["id"]
    expect(box_rows(page).first).to_contain_text("pre-label")
    press_and_move_on(page, "Enter")
    expect_saved(page)
    button(page, "Map").click()
    expect(page.get_by_role("switch", name="Done 9")).not_to_be_checked()

    before = server.call("/status")
    button(page, "All").click()
    page.get_by_label("Tick all").click()
    button(page, "Mark “nothing here”").click()
    expect(images.get_by_role("status")).to_contain_text("Marked 3 images “nothing here”. Left 9")
    expect(page.get_by_role("switch", name="Nothing here 3")).to_be_visible()
    expect_accessible(page)
    button(images, "Undo").click()
    expect(images.get_by_role("status")).to_contain_text("Restored 3 images")
    after = server.call("/status")
    assert (after["states"], after["boxes"]) == (before["states"], before["boxes"])
