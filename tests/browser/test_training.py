"""Rounds, the model view and the training page, on real images with real weights."""

import re
import shutil

import pytest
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
from tests.support import eventually, slow
from vilod import Project


@pytest.fixture
def cells(data, tmp_path):
    """A VOC set of eight blood smears, for which a network has to be trained."""
    folder = tmp_path / "cells"
    folder.mkdir()
    for label in sorted((data / "bccd" / "Annotations").iterdir())[:8]:
        shutil.copy(label, folder)
        shutil.copy(data / "bccd" / "JPEGImages" / f"{label.stem}.jpg", folder)
    return folder


def at_rest(server):
    return eventually(lambda: not (status := server.call("/status"))["jobs"] and status)


def selection(page):
    expect(page).to_have_url(re.compile("show=selection"))
    return page.evaluate("history.state.selection")


def accept_selection(page):
    button(page, "Label selection").click()
    accepted = []
    while "/label/" in page.url:
        accepted.append(open_id(page))
        expect(box_rows(page).first).to_contain_text("pre-label")
        press_and_move_on(page, "Enter")
    expect_saved(page)
    return accepted


def test_balanced_work_picks_images_from_the_charts(page, server, animals):
    with Project(server.project) as project:
        project.configure(batch_size=1)
    server.start(animals)
    at_rest(server)
    page.goto(server.link)
    this_round, model = region(page, "Round"), region(page, "Model")
    confidence = model.get_by_role("list", name="Confidence by class")
    balance = model.get_by_role("list", name="Class balance")

    button(page, "Round settings").click()
    page.get_by_label("Images per round").fill("3")
    page.get_by_label("By button").check()
    expect_accessible(page)
    button(page, "Save").click()
    expect(this_round).to_contain_text("0 of 3")

    # The balance leads to the labels of a class, and the box plot to images that would add more.
    button(balance, "zebra: 4 boxes from earlier rounds").click()
    cards = server.call("/cards", "POST", {"ids": selection(page)})
    assert [box["class_id"] for card in cards for box in card["boxes"]] == [4] * 4
    button(confidence, re.compile("^elephant: .* found")).focus()
    page.keyboard.press("End")
    expect(button(confidence, re.compile("^zebra: .* found"))).to_be_focused()
    page.keyboard.press("Enter")
    zebras = accept_selection(page)
    assert len(zebras) == 2
    expect(this_round).to_contain_text("2 of 3")
    button(balance, re.compile("^zebra: .* from this round")).click()
    page.wait_for_function("history.state.selection.length === 2")
    assert sorted(selection(page)) == sorted(zebras)
    expect_accessible(page)

    button(this_round, re.compile("^Undo the label")).first.click()
    expect(this_round).to_contain_text("1 of 3")
    button(this_round, re.compile("^Open")).hover()
    page.mouse.down()
    page.mouse.move(600, 400, steps=4)
    expect(page.get_by_text("Drop here to undo this label")).to_be_visible()
    page.mouse.move(1100, 400, steps=4)
    page.mouse.up()
    expect(this_round).to_contain_text("0 of 3")
    expect(button(balance, re.compile("from this round"))).to_have_count(0)
    assert [server.call(f"/images/{key}")["state"] for key in zebras] == ["unlabeled"] * 2

    expect(region(page, "Next step")).to_contain_text("2 selected images to go")
    accept_selection(page)
    button(confidence, re.compile("^elephant: least sure quarter")).click()
    assert len(accept_selection(page)) == 1
    expect(this_round).to_contain_text("3 of 3")
    waiting = at_rest(server)
    assert (waiting["round"], waiting["model"]["version"]) == (1, 1)
    button(page, "Retrain").click()
    expect(this_round).to_contain_text("Round 2")
    expect(model).to_contain_text("Learned from 11 images")

    model.get_by_role("link", name="Version 2").click()
    expect(region(page, "Training")).to_contain_text("There is no curve")
    outlook = region(page, "Is more labeling still helping?")
    expect(outlook).to_contain_text("untouched on 3 of the last 3 images")
    expect(region(page, "Across rounds")).to_contain_text("R1")


@slow
def test_the_training_page(page, server, cells):
    server.start(cells)
    page.goto(server.link)
    page.get_by_role("link", name="Training").click()
    training, versions = region(page, "Training"), region(page, "Versions")
    expect(training).to_contain_text("Version 1: ")
    expect(training.get_by_role("figure", name="Held-out mAP50")).to_contain_text("final")
    report = server.call("/training")
    for loss in ("box_loss", "class_loss"):
        assert report["curve"][-1][loss] < max(point[loss] for point in report["curve"])

    button(page, "Train from scratch").click()
    expect(training.get_by_role("progressbar", name="Training", exact=True)).to_be_visible()
    expect(training.get_by_role("figure", name="Losses")).to_contain_text(re.compile(r"loss \d"))
    button(training, "Cancel").click()
    expect(training).to_contain_text("Cancelled. Version 1 stays in use.")
    at_rest(server)
    expect_accessible(page)
    assert len(server.call("/models")) == 1

    button(page, "Train now").click()
    expect(training).to_contain_text("continued from an earlier version")
    button(versions, "Use version 1").click()
    expect(versions).to_contain_text("Pre-labels come from version 1")
    expect(training).to_contain_text("Version 1: ")

    page.get_by_label("Metric").select_option("recall")
    button(page, "RBC").click()
    found = button(page, re.compile("boxes of RBC found"))
    found.click()
    page.reload()
    expect(region(page, "Across rounds")).to_contain_text("Recall of RBC")
    rbc = next(entry["id"] for entry in server.call("/classes") if entry["name"] == "RBC")
    [cell] = (c for c in report["confusion"] if c["true"] == c["predicted"] == rbc)
    expect(found).to_have_text(str(cell["boxes"]))
    examples = [example["image_id"] for example in cell["examples"]]
    button(region(page, "Examples"), re.compile("^Open")).first.click()
    assert open_id(page) == examples[0]
    page.go_back()
    button(page, re.compile("^Select .* on the map")).click()
    assert selection(page) == examples
