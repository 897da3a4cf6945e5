"""A data set in a bucket is browsed, added and shown."""

from playwright.sync_api import expect

from tests.browser.driving import button, expect_accessible, region
from tests.formats.files import picture, write


def test_a_bucket_is_browsed_and_added(bucket, page, server, expected_errors, tmp_path):
    expected_errors += ["400", "503"]
    picture(tmp_path / "set/pets #1/why?.jpg")
    write(tmp_path / "set/pets #1/why?.txt", "0 0.5 0.5 0.2 0.2")
    url = bucket.upload(tmp_path / "set")
    server.start()
    server.call("/pause", "PUT", {"paused": True})
    server.call("/settings", "PATCH", {"auto_train": False})
    page.goto(server.link)
    path = page.get_by_label("Path", exact=True)
    expect(path).not_to_have_value("")

    path.fill("s3://key:secret@photos")
    button(page, "Open").click()
    expect(page.get_by_role("alert")).to_contain_text("A URL may hold no credentials")
    path.fill(url)
    with bucket.outage():
        button(page, "Open").click()
        expect(page.get_by_role("alert")).to_contain_text("The storage can't be reached")
    button(page, "Open").click()
    button(page, "pets #1").click()
    expect(path).to_have_value(f"{url}pets #1")
    expect_accessible(page)
    button(page, "Add this folder").click()
    expect(region(page, "Report")).to_contain_text("Added 1 image")
    assert server.call("/images/1")["path"] == f"{url}pets #1/why?.jpg"
