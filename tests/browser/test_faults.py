"""An edit on a full disk, the doctor, and restoring a backup."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    Server,
    button,
    drag,
    expect_accessible,
    expect_saved,
    open_id,
    picture,
    region,
)
from tests.support import draw_pictures
from vilod import Project


@pytest.fixture
def server(sqlite, disk, tmp_path):
    with Project(disk.folder / "project") as project:
        project.add(draw_pictures(tmp_path / "pictures", 2))
        project.classes.add("cat")
        project.configure(auto_train=False)
        project.background.pause(True)
    server = Server(project.folder)
    server.start()
    yield server
    server.stop()


def test_an_edit_waits_for_room_and_its_backup_is_restored(
    page, server, disk, expected_errors, tmp_path
):
    expected_errors.append("status of 503")
    page.goto(server.link.replace("/?", "/label/1?"))
    open_id(page)
    disk.fill()
    drag(page, picture(page), (0.1, 0.1), (0.4, 0.5))
    expect(page.get_by_role("alert").filter(has_text="not saved")).to_contain_text("space")
    disk.free()
    expect_saved(page)

    page.goto(server.link)
    page.get_by_role("link", name="Data").click()
    (server.project / ".scratch" / "work-left").mkdir(parents=True)
    doctor = region(page, "Doctor")
    button(doctor, "Run the checks").click()
    expect(doctor).to_contain_text("work-left")
    expect_accessible(page)

    with Project(server.project) as project:
        backup = project.backup(tmp_path / "backup.zip").file
    button(page, "Restore a backup").click()
    page.get_by_label("The backup’s zip").set_input_files(backup)
    page.get_by_label("Title").fill("again")
    expect_accessible(page)
    button(page, "Restore").click()
    expect(page.get_by_role("dialog")).to_contain_text("The project is restored")
    with Project(disk.folder / "again") as restored:
        assert len(restored.labels.card(1).boxes) == 1
