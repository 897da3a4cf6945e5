"""The ways into an empty project."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import button, expect_accessible, region
from tests.support import draw_pictures


@pytest.fixture(autouse=True)
def start_page(page, server):
    server.start()
    # These tests end before the map, so the models need not run.
    server.call("/pause", "PUT", {"paused": True})
    page.goto(server.link)
    expect(page.get_by_role("heading", name="Start with a folder of images")).to_be_visible()


def test_the_sample_leads_to_the_workbench(page, server):
    expect_accessible(page)
    button(page, "Try the synthetic sample").click()
    expect(region(page, "Round")).to_contain_text("0 of 120 images done")
    button(page, "Resume indexing").click()
    expect(button(page, "Pause indexing")).to_be_visible()
    assert not server.call("/status")["paused"]


def test_a_picked_folder_is_uploaded_and_reported_on(page, server, tmp_path):
    folder = draw_pictures(tmp_path / "picked", 55)
    (folder / "<b>broken.jpg").write_text("not an image")
    page.locator("input[webkitdirectory]").set_input_files(folder)
    expect(page.get_by_role("main")).to_contain_text("Added 55 images")
    expect(region(page, "Report").get_by_role("listitem")).to_contain_text("<b>broken.jpg")
    button(page, "Open the map").click()
    expect(region(page, "Round")).to_contain_text("0 of 55 images done")


def test_bad_paths_are_explained_and_a_good_one_is_added(page, tmp_path, expected_errors):
    expected_errors.append("status of 400")
    (tmp_path / "disk" / "bare").mkdir(parents=True)
    draw_pictures(tmp_path / "disk" / "photos", 3)

    page.get_by_label("Path").fill(str(tmp_path / "missing"))
    button(page, "Open").click()
    expect(page.get_by_role("alert")).to_contain_text("Can't open the folder")

    page.get_by_label("Path").fill(str(tmp_path / "disk" / "bare"))
    button(page, "Open").click()
    expect(page.get_by_text("0 files, 0 folders")).to_be_visible()
    button(page, "Add this folder").click()
    expect(page.get_by_role("alert")).to_contain_text("holds no")

    button(page, "Parent folder").click()
    button(page, "photos").click()
    expect(page.get_by_text("3 files")).to_be_visible()
    button(page, "Add this folder").click()
    expect(region(page, "Round")).to_contain_text("0 of 3 images done")

    page.get_by_role("link", name="Add images").click()
    page.get_by_label("Path").fill(str(draw_pictures(tmp_path / "more", 2)))
    button(page, "Add this folder").click()
    expect(page.get_by_role("main")).to_contain_text("Added 2 images")
