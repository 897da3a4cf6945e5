"""A zip goes in, comes out again, and is taken back."""

import shutil
import zipfile

from playwright.sync_api import expect

from tests.browser.driving import button, expect_accessible, region
from tests.formats.files import picture, write
from vilod import Project


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path()


def test_a_zip_is_previewed_added_downloaded_and_undone(page, server, tmp_path):
    for name in ("train/a", "train/b", "test/c"):
        picture(tmp_path / "set" / f"{name}.jpg")
        write(tmp_path / "set" / f"{name}.txt", "0 0.5 0.5 0.2 0.2")
    write(tmp_path / "set/train/b.txt", "\n7 0.5 0.5 0.2 0.2")
    write(tmp_path / "set/classes.txt", "<b>cat")
    archive = shutil.make_archive(tmp_path / "pets", "zip", tmp_path / "set")
    server.start()
    server.call("/pause", "PUT", {"paused": True})
    server.call("/settings", "PATCH", {"auto_train": False})
    page.goto(server.link)

    page.get_by_label("Preview first").check()
    page.locator("input[multiple]").set_input_files(archive)
    report = region(page, "Report")
    expect(report).to_contain_text("This would add 3 images")
    expect(report).to_contain_text("pets.zip/train/b.txt, line 2")
    expect(report).to_contain_text("New classes: <b>cat")
    expect_accessible(page)
    assert server.call("/status")["images"] == 0
    button(page, "Add to the project").click()
    expect(report).to_contain_text("Added 3 images")
    assert server.call("/status")["splits"] == {"pool": 2, "val": 0, "test": 1}

    button(page, "Export").click()
    with zipfile.ZipFile(downloaded(page, "Download zip")) as export:
        assert {"images/train/a.jpg", "labels/test/c.txt"} < set(export.namelist())
    expect_accessible(page)
    button(page, "Backup").click()
    with Project.restore(downloaded(page, "Download backup"), tmp_path / "restored") as restored:
        assert restored.status().labeled == 2
    button(page, "Close").click()

    button(page, "Add more").click()
    button(region(page, "Past imports"), "Undo").click()
    button(page, "Undo the import").click()
    expect(page.get_by_role("dialog")).to_contain_text("Removed 3 images")
    button(page, "OK").click()
    expect(region(page, "Past imports")).to_contain_text("Undone")
    expect_accessible(page)
    assert server.call("/status")["images"] == 0
    assert list(server.project.rglob("*.jpg")) == []
