"""The whole loop, on real photos with real weights."""

import json
import re
import shutil
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    box_rows,
    button,
    drag,
    expect_saved,
    open_id,
    picture,
    press_and_move_on,
    region,
)

CLASSES = {"1": "elephant", "3": "zebra"}
PER_CLASS = 20
DRAWN_IMAGES = 6


@pytest.fixture
def truth(data, tmp_path):
    """Copies photos of one animal each to `photos`. By name: its class and its box, in shares."""
    source, photos = data / "wildlife" / "train", tmp_path / "photos"
    photos.mkdir()
    found = {}
    for label in sorted((source / "labels").iterdir()):
        key, *numbers = label.read_text().split()
        taken = sum(name == CLASSES.get(key) for name, _ in found.values())
        if key in CLASSES and len(numbers) == 4 and taken < PER_CLASS:
            photo = next((source / "images").glob(f"{label.stem}.*"))
            shutil.copyfile(photo, photos / photo.name)
            centre, size = np.array(numbers, float).reshape(2, 2)
            corners = np.clip([centre - size / 2, centre + size / 2], 0, 1)
            found[photo.name] = CLASSES[key], corners
    return found


def shares(box, card):
    corners = np.array([[box["x1"], box["y1"]], [box["x2"], box["y2"]]])
    return corners / [card["width"], card["height"]]


def overlap(a, b):
    common = np.clip(np.minimum(a[1], b[1]) - np.maximum(a[0], b[0]), 0, None).prod()
    return common / ((a[1] - a[0]).prod() + (b[1] - b[0]).prod() - common)


def draw_and_finish(page, truth):
    open_id(page)
    name, corners = truth[picture(page).get_attribute("alt")]
    drag(page, picture(page), *corners.tolist())
    page.keyboard.press(str(list(CLASSES.values()).index(name) + 1))
    # The model starts after the first image, so its first tries may be here already.
    prelabels = box_rows(page).filter(has_text="pre-label")
    while prelabels.count():
        button(prelabels.first, re.compile("Delete")).click()
    expect(box_rows(page)).to_have_text([name])
    press_and_move_on(page, "Enter")


def test_from_a_folder_to_a_data_set(page, server, truth, tmp_path, expected_errors):
    server.start(tmp_path / "photos")
    page.goto(server.link)
    atlas = page.get_by_role("application", name=f"Map of {len(truth)} images")
    expect(atlas).to_be_visible()
    expect(region(page, "Images").get_by_text("30 images")).to_be_visible()

    for name in CLASSES.values():
        page.get_by_label("New class").fill(name)
        page.keyboard.press("Enter")
        expect(region(page, "Classes")).to_contain_text(name)

    # A lasso around the left half catches some images, and one around everything catches all.
    drag(page, atlas, (0.02, 0.07), (0.5, 0.07), (0.5, 0.93), (0.02, 0.93))
    expect(page).to_have_url(re.compile("show=selection"))
    caught = region(page, "Images").get_by_text(re.compile(r"^\d+ images?$")).inner_text()
    assert 0 < int(caught.split()[0]) < len(truth)
    drag(page, atlas, (0.02, 0.07), (0.98, 0.07), (0.98, 0.98), (0.02, 0.98))
    expect(region(page, "Images").get_by_text(f"{len(truth)} images")).to_be_visible()
    page.go_back()
    page.reload()
    expect(region(page, "Images").get_by_text(caught)).to_be_visible()

    button(page, "Suggested").click()
    button(page, "Start labeling").click()
    for _ in range(DRAWN_IMAGES):
        draw_and_finish(page, truth)
    expect_saved(page)
    button(page, "Map").click()
    expect(region(page, "Model")).to_contain_text(f"Learned from {DRAWN_IMAGES} images")

    version = server.call("/status")["model"]["version"]
    button(page, "Train now").click()
    expect(region(page, "Model")).to_contain_text(f"Version {version + 1}")

    button(page, "Continue labeling").click()
    accepted_id = open_id(page)
    expect(box_rows(page).first).to_contain_text("pre-label")
    expect(page.locator(".box").first).to_have_css("outline-style", "dashed")
    press_and_move_on(page, "Enter")
    expect_saved(page)
    accepted = server.call(f"/images/{accepted_id}")
    assert accepted["state"] == "done"
    assert all(box["origin"] == "accepted" and box["score"] > 0 for box in accepted["boxes"])
    _, corners = truth[accepted["name"]]
    assert max(overlap(shares(box, accepted), corners) for box in accepted["boxes"]) > 0.5

    expected_errors.append("net::ERR_")
    server.stop()
    expect(page.get_by_role("alert")).to_contain_text("Can't reach the server")
    server.start()
    page.goto(server.link)
    done, boxes = DRAWN_IMAGES + 1, DRAWN_IMAGES + len(accepted["boxes"])
    expect(region(page, "Round")).to_contain_text(f"{done} of 40 images done, {boxes} boxes")
    expect(region(page, "Model")).to_contain_text("Version")
    expect(atlas).to_be_visible()

    button(page, "Export").click()
    with page.expect_download() as download:
        button(page, "Download zip").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        labels = [name for name in archive.namelist() if re.search(r"labels/.*\.txt$", name)]
        assert len(labels) == done
        assert sum(len(archive.read(name).splitlines()) for name in labels) == boxes

    page.get_by_label("Format").select_option("coco")
    page.get_by_label("Or write to a folder").fill(str(tmp_path / "out"))
    button(page, "Write folder").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"Wrote {done} images")
    [file] = (tmp_path / "out").rglob("*.json")
    coco = json.loads(file.read_text())
    images = {image["id"]: image for image in coco["images"]}
    names = {category["id"]: category["name"] for category in coco["categories"]}
    assert (len(images), len(coco["annotations"])) == (done, boxes)
    for annotation in coco["annotations"]:
        image = images[annotation["image_id"]]
        photo = image["file_name"].rpartition("/")[2]
        if photo != accepted["name"]:
            x, y, width, height = annotation["bbox"]
            box = {"x1": x, "y1": y, "x2": x + width, "y2": y + height}
            assert names[annotation["category_id"]] == truth[photo][0]
            assert shares(box, image) == pytest.approx(truth[photo][1], abs=0.01)
