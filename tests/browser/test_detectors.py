"""From the user's own detector to a distilled one that is downloaded."""

import zipfile

from playwright.sync_api import expect

from tests.browser.driving import (
    box_rows,
    button,
    expect_accessible,
    expect_saved,
    open_id,
    press_and_move_on,
    region,
)
from tests.learn.tiny_detectors import tiny
from tests.own import write_export
from tests.support import draw_pictures, slow


@slow
def test_own_detector_to_download(page, server, tmp_path):
    server.start(draw_pictures(tmp_path / "pictures", 8))
    page.goto(server.link)
    page.get_by_role("link", name="Training", exact=True).click()
    dialog, training = page.get_by_role("dialog"), region(page, "Training")

    button(page, "Your own detector").click()
    dialog.get_by_label("Detector", exact=True).fill(str(tmp_path / "gone.onnx"))
    button(dialog, "Use it").click()
    expect(dialog.get_by_role("alert")).to_contain_text("does not exist")
    dialog.get_by_label("Detector", exact=True).fill(write_export(tmp_path / "export"))
    button(dialog, "Use it").click()
    button(dialog, "Add Cats").click()
    expect(dialog).to_contain_text("1 of its 2 classes")
    expect_accessible(page)
    button(dialog, "Close").click()
    expect(training).to_contain_text("your detector, export")

    button(page, "Training settings").click()
    dialog.get_by_label("Bounded rounds").check()
    dialog.get_by_label("Earlier images").fill("60")
    expect_accessible(page)
    button(dialog, "Save").click()
    expect(page.get_by_text("bounded at 60:100")).to_be_visible()

    page.go_back()
    button(page, "Start labeling").click()
    for _ in range(3):
        open_id(page)
        expect(box_rows(page).first).to_contain_text("pre-label")
        press_and_move_on(page, "Enter")
    expect_saved(page)
    page.goto(f"{server.origin}/training")
    expect(training).to_contain_text("your detector, export")

    weights = tiny("detr", tmp_path)
    button(page, "Distill").click()
    dialog.get_by_label("Start from").fill(weights)
    dialog.get_by_label("Image size").fill("64")
    dialog.get_by_label("Epochs").fill("60")
    expect(dialog.get_by_label("Time estimate")).to_contain_text("60 epochs of 8 images at 64×64")
    expect_accessible(page)
    button(dialog, "Start distilling").click()
    expect(training.get_by_text("Box loss").first).to_be_visible()
    button(training, "Cancel").click()
    button(training, "Resume").click()
    expect(training).to_contain_text("with model labels for 5 more")
    expect_accessible(page)

    with page.expect_download() as download:
        button(page, "Download as ONNX").click()
    with zipfile.ZipFile(download.value.path()) as packed:
        assert sorted(packed.namelist()) == ["detect.py", "model.json", "model.onnx"]
