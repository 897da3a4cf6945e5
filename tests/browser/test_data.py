"""The Data view, and videos and tiles in the page."""

import shutil

from playwright.sync_api import expect

from tests.browser.driving import button, expect_accessible, region
from tests.media.clips import scene, write_video
from vilod import Project


def test_leaks_are_fixed_splits_made_and_moved_files_found(page, server, tmp_path):
    pool, test = tmp_path / "pool", tmp_path / "test"
    pool.mkdir(), test.mkdir()
    for number in range(18):
        scene(number).save(pool / f"{number}.png")
    shutil.copy(pool / "0.png", test / "<b>.png")
    scene(1, (160, 120)).save(test / "small.jpg")
    with Project(server.project) as project:
        project.add(pool)
        project.add(test, split="test")
        project.background.pause(True)
    server.start()
    page.goto(server.link)
    page.get_by_role("link", name="Data").click()

    copies, files = region(page, "Duplicates"), region(page, "Source files")
    expect(copies).to_contain_text("2 test images have a copy in another split")
    expect(copies).to_contain_text("1 of identical files, 1 of near copies")
    expect(button(copies, "Test <b>.png")).to_be_visible()
    expect(files).to_contain_text("Every file is in its place")
    expect_accessible(page)
    button(copies, "Fix the leaks").click()
    expect(copies).to_contain_text("No picture is in two splits")

    button(page, "Make splits").click()
    page.get_by_role("combobox", name="Test").select_option(label="20%")
    expect(button(page, "Move 6 images")).to_be_enabled()
    assert server.call("/status")["splits"]["pool"] == 20
    expect_accessible(page)
    button(page, "Move 6 images").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(region(page, "Splits").get_by_role("row").nth(1)).to_have_text("Images1424")

    pool.rename(tmp_path / "moved")
    button(files, "Check again").click()
    expect(files).to_contain_text("18 files have changed or gone")
    expect(page.get_by_role("navigation", name="Views")).to_contain_text("Data18")
    expect_accessible(page)
    button(files, "Find moved files").click()
    page.get_by_label("Path").fill(str(tmp_path / "moved"))
    button(page, "Search this folder").click()
    expect(files).to_contain_text("Every file is in its place")


def test_an_uploaded_video_is_cut_as_asked_and_shows_its_time(page, server, tmp_path):
    clip = write_video(tmp_path / "clip.mp4", [scene(n, (400, 240)) for n in range(4)], rate=1)
    server.start()
    server.call("/pause", "PUT", {"paused": True})
    page.goto(server.link)
    page.get_by_label("Video frames").select_option(label="Every 2 s")
    page.get_by_label("Large images").select_option(label="Cut into tiles of 320 px")
    page.locator("input[type=file][multiple]").set_input_files(clip)
    expect(page.get_by_role("main")).to_contain_text("Added 4 images")
    page.goto(f"{server.origin}/label/4")
    expect(page.get_by_role("main")).to_contain_text("clip.mp4 at 0:02.0")
    expect(page.get_by_role("main")).to_contain_text("Tile at 80, 0")
