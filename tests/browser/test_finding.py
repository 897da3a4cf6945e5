"""From a word to exported labels, without one box drawn."""

import json
import zipfile

from playwright.sync_api import expect

from tests.browser.driving import button, expect_accessible, press, region
from tests.browser.test_review import enter, expect_news, tiles
from tests.support import eventually
from vilod import Project

CARS = 7
"""In the video's frames, at one every two seconds."""


def test_the_word_car_on_a_video_gives_exported_labels(page, server, data):
    with Project(server.project) as project:
        project.configure(auto_train=False)
        project.background.pause(True)
        frames = project.add(data / "video", every=2).added
    server.start()
    page.goto(server.link)
    page.get_by_role("link", name="Auto-label").click()

    words = page.get_by_label("What to find")
    words.fill("skoda")
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("doesn't know “skoda”")
    words.fill("car")
    press(page, "Enter")
    preview = region(page, "Preview")
    expect(preview).to_contain_text("Answered by Built-in detector")
    expect(preview.locator(".kept").first).to_be_visible()
    expect_accessible(page)
    page.get_by_label("Minimum area").fill("1000000")
    expect(preview).to_contain_text("0 boxes kept")
    page.get_by_label("Minimum area").fill("2500")

    button(page, f"Find in {frames} images").click()
    expect(region(page, "Search")).to_contain_text("Found")
    found = server.call("/search")["objects"]
    assert found >= 3
    page.get_by_role("link", name="Review them").click()
    expect(tiles(page)).to_have_count(found)
    enter(page)
    expect_news(page, f"{found} objects accepted")

    # Seen from above, some cars are not cars to the detector. The accepted ones find those.
    page.get_by_role("link", name="Find", exact=True).click()
    button(page, "Find what the word missed").click()
    expect(button(page, "Find what the word missed")).to_be_hidden()
    page.get_by_role("link", name="Review them").click()
    expect(tiles(page)).to_have_count(CARS - found)
    enter(page)
    expect_news(page, "accepted")
    page.get_by_role("link", name="Anything missed?").click()
    enter(page)
    expect_news(page, f"{frames} images done")

    button(page, "Export").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Format").select_option("coco")
    with page.expect_download() as download:
        button(dialog, "Download zip").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith(".json"))
        coco = json.loads(archive.read(name))
    assert [category["name"] for category in coco["categories"]] == ["car"]
    assert (len(coco["images"]), len(coco["annotations"])) == (frames, CARS)
    cards = server.call("/cards", "POST", {"ids": list(range(1, frames + 1))})
    assert {box["origin"] for card in cards for box in card["boxes"]} == {"accepted"}


def test_an_example_picture_and_the_threshold(page, server, animals, expected_errors):
    label = max(file for file in animals.glob("*.txt") if file.read_text().startswith("3 "))
    zebra = next(file for file in animals.glob(f"{label.stem}.*") if file != label)
    with Project(server.project) as project:
        project.background.pause(True)
        project.add(animals, labels=False)
    server.start()
    page.goto(server.link.replace("/?", "/auto/find?"))
    page.get_by_label("What to find").fill("animal")
    page.get_by_role("radio", name="Examples").check()
    page.get_by_label("Class of the examples").fill("zebra")
    expected_errors.append("400")
    for file in (label, zebra):
        with page.expect_file_chooser() as chooser:
            button(page, "Add pictures").click()
        chooser.value.set_files(file)
        if file == label:
            expect(page.get_by_role("alert")).to_contain_text(f"{label.name}: The file is not an")
    expect(page.get_by_role("img", name=zebra.name)).to_be_visible()

    button(page, "Find in 12 images").click()
    expect(region(page, "Search")).to_contain_text("Found")
    found = server.call("/search")["objects"]
    page.get_by_label("Least similarity").fill("1")
    expect(page.get_by_text(f"0 objects alike, {found} not")).to_be_visible()
    button(page, "Use this threshold").click()
    eventually(lambda: server.call("/review")["other"] == found)
    button(page, "Back to automatic").click()
    eventually(lambda: server.call("/review")["other"] < found)
    expect(page.get_by_role("figure", name="Just above").locator("img")).to_have_count(3)
    expect_accessible(page)

    button(page, "Label unchecked").click()
    expect(region(page, "Search")).to_contain_text("Unchecked model labels in 3 images")
    page.reload()
    button(page, "Undo").click()
    eventually(lambda: server.call("/status")["model_labeled"] == 0)
