"""The map and its lists at 100,000 images, whose embeddings and places are made up."""

import re
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import expect

from benchmarks import synthetic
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
from tests.support import eventually
from vilod import Project

IMAGES = 100_000


def make_files_on_demand(page, folder):
    def make(route):
        key = int(urlsplit(route.request.url).path.split("/")[-2])
        synthetic.write_files(folder, [key])
        route.continue_()

    def make_upcoming(route):
        synthetic.write_files(folder, route.request.post_data_json["ids"])
        route.continue_()

    page.route(re.compile(r"/images/\d+/(file|thumbnail)$"), make)
    page.route("**/api/prelabel", make_upcoming)


def test_lassoing_and_labeling(page, server):
    synthetic.build(server.project, IMAGES, model=False)
    with Project(server.project) as project:
        project.suggest(5, strategy="random")
        points = project.atlas.points()
    make_files_on_demand(page, server.project)
    server.start()
    page.goto(server.link)
    atlas, images = page.get_by_role("application", name="Map of 100,000"), region(page, "Images")
    expect(page.get_by_text("A sample of 100,000 images")).to_be_visible()

    drag(page, atlas, (0.01, 0.08), (0.5, 0.08), (0.5, 0.5), (0.01, 0.5))
    expect(images.get_by_label("Page", exact=True)).to_be_visible()
    selection = page.evaluate("history.state.selection")
    (left, top), (right, bottom) = (f(selection["polygon"], axis=0) for f in (np.min, np.max))
    inside = (points.x > left) & (points.x < right) & (points.y > top) & (points.y < bottom)
    caught = points.id[inside].tolist()
    assert len(caught) > IMAGES / 6
    expect(images.get_by_text(f"{len(caught):,} images")).to_be_visible()
    button(images, "Next page").click()
    expect(images.locator(f"img[src*='/{caught[2_000]}/']")).to_be_visible()
    expect_accessible(page)

    button(page, "Label selection").click()
    assert open_id(page) == caught[2_000]
    drag(page, page.get_by_role("application", name="Box editor"), (0.4, 0.4), (0.6, 0.6))
    expect(box_rows(page)).to_have_count(1)
    press_and_move_on(page, "Enter")
    assert open_id(page) == caught[2_001]
    expect_saved(page)
    card = server.call(f"/images/{caught[2_000]}")
    assert (card["state"], len(card["boxes"])) == ("done", 1)
    page.go_back()
    expect(page.get_by_role("switch", name=f"Done {synthetic.DONE + 1}")).to_be_visible()

    button(images, "Suggest from these").click()
    eventually(lambda: server.call("/status")["round"] == 2)
    assert {entry["id"] for entry in server.call("/suggestions")} < set(caught)

    page.get_by_label("Find by name").fill("camera-07")
    images.get_by_text("2,778 images").wait_for()
    images.get_by_label("Tick all").check()
    button(images, "Skip").click()
    expect(images.get_by_role("status")).to_contain_text(re.compile(r"Skipped 2,77\d images"))
    button(images, "Undo").click()
    expect(images.get_by_role("status")).to_contain_text(re.compile(r"Restored 2,77\d images"))
    assert server.call("/status")["states"]["skipped"] == 0

    page.get_by_label("Find by name").clear()
    atlas.hover()
    page.mouse.wheel(0, -1_500)
    expect(page.get_by_text("A sample of")).to_be_hidden()


def open_map(page, server, images):
    synthetic.build(server.project, images, model=False)
    make_files_on_demand(page, server.project)
    server.start()
    page.goto(server.link)
    atlas = page.get_by_role("application", name=f"Map of {images:,}")
    expect(atlas).to_be_visible()
    return atlas, region(page, "Images")


def lasso(page, atlas, right):
    drag(page, atlas, (0.01, 0.1), (right, 0.1), (right, 0.9), (0.01, 0.9))


def test_ticks_do_not_spread_to_a_wider_list(page, server):
    _, images = open_map(page, server, 6_000)
    page.get_by_label("Find by name").fill("frame-0000")
    expect(images.get_by_text("999 images")).to_be_visible()
    images.get_by_label("Tick all").check()
    page.get_by_label("Find by name").fill("frame-000")
    expect(images.get_by_label("Page", exact=True)).to_be_visible()
    button(images, "Skip").click()
    expect(images.get_by_role("status")).to_contain_text("Skipped")
    assert server.call("/status")["states"]["skipped"] == 999 - synthetic.DONE


def test_a_late_lasso_does_not_replace_a_later_one(page, server):
    atlas, images = open_map(page, server, 6_000)
    held = []

    def hold_the_first(route):
        if held or "polygon" not in route.request.post_data_json:
            route.continue_()
        else:
            held.append(route)

    page.route("**/api/find?*", hold_the_first)
    lasso(page, atlas, 0.3)
    lasso(page, atlas, 0.7)
    expect(images.get_by_label("Page", exact=True)).to_be_visible()
    later = page.evaluate("history.state.selection")
    with page.expect_request_finished(lambda request: request == held[0].request):
        held[0].continue_()
    button(images, "Next page").click()
    assert page.evaluate("history.state.selection") == later


def test_a_new_layout_clears_a_lasso_that_would_hold_other_images(page, server):
    atlas, images = open_map(page, server, 6_000)
    lasso(page, atlas, 0.7)
    expect(images.get_by_label("Page", exact=True)).to_be_visible()
    button(page, "Layout of the map").click()
    page.get_by_label("Method").select_option("pca")
    expect(page.get_by_role("dialog")).to_contain_text("the lasso is cleared")
    button(page, "Redraw the map").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert page.evaluate("history.state.selection") is None


def test_the_data_view_reads_no_file_unasked(page, server):
    open_map(page, server, 60_000)
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    page.get_by_role("link", name="Data").click()
    copies = region(page, "Duplicates")
    expect(copies).to_contain_text("60,000 images have not been compared yet")
    expect(region(page, "Splits").get_by_role("row").nth(1)).to_have_text("Images60,00000")
    expect_accessible(page)
    assert [url for url in sent if "compare" in url or "check" in url] == []

    button(page, "Make splits").click()
    button(page.get_by_role("dialog"), "Look for copies").click()
    expect(copies).to_contain_text("Looking for resized and recompressed copies")
