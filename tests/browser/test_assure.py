"""“Label the rest” and the audit, as a person goes through them."""

import re

from playwright.sync_api import expect

from tests.browser.driving import (
    button,
    expect_accessible,
    expect_saved,
    open_id,
    press_and_move_on,
    region,
)
from tests.safari import spoil
from tests.support import eventually


def open_tab(page, server, name):
    server.start()
    page.goto(server.link)
    page.get_by_role("link", name="Auto-label").click()
    page.get_by_role("link", name=name).click()


def test_label_the_rest_check_review_and_undo(safari, server, page):
    open_tab(page, server, "Label the rest")
    button(page, "90%").click()
    expect(page.get_by_text("would be accepted")).to_be_visible()
    expect_accessible(page)
    button(page, "Label 10 images").click()
    expect(region(page, "Model labels")).to_contain_text("At 90% precision")
    run = safari.rest.current()
    expect(region(page, "Review queue")).to_contain_text(re.compile(r"about \d+ (s|min) left"))

    button(page, f"Check {run.accepted} images").click()
    expect(page.locator(".editor-bar")).to_contain_text("Model")
    for image_id in run.check.waiting[:3]:
        assert open_id(page) == image_id
        press_and_move_on(page, "Enter")
    expect_saved(page)
    button(page, "Back").click()
    check = region(page, "Spot check")
    expect(check).to_contain_text(f"3 of {run.accepted} checked")
    expect(check.get_by_role("group", name="Precision")).to_contain_text("% to 100%")
    expect_accessible(page)

    button(page, "Review, worst first").click()
    assert open_id(page) == run.queue[0].id
    press_and_move_on(page, "Enter")
    page.get_by_role("link", name="Label", exact=True).click()
    expect(page.get_by_role("switch", name="Model labels")).to_contain_text(str(run.accepted - 3))

    page.goto(f"{server.origin}/auto/rest")
    button(page, "Undo the run").click()
    button(page, "Remove the model’s labels").click()
    expect(button(page, "Label 6 images")).to_be_visible()
    assert (safari.status().labeled, safari.status().model_labeled) == (22, 0)


def test_audit_findings_are_settled_by_one_key_each(safari, server, page):
    spoiled = spoil(safari)
    open_tab(page, server, "Audit")
    button(page, "Audit the labels").click()
    rows, settled = page.get_by_role("list", name="Findings"), page.get_by_label("Settled")
    button(page, "Wrong class 1").click()
    expect(rows.get_by_role("listitem")).to_have_count(1)
    expect(region(page, "Finding")).to_contain_text("labelled “zebra” looks like “elephant”")
    expect_accessible(page)

    card = spoiled["class"]
    page.keyboard.press("Enter")
    expect(settled).to_have_text("1 fixed, 0 dismissed")
    assert safari.labels.card(card.id).boxes[0].class_id == card.boxes[0].class_id
    page.keyboard.press("z")
    expect(rows.get_by_role("listitem")).to_have_count(1)
    assert safari.labels.card(card.id).boxes[0].class_id != card.boxes[0].class_id

    page.keyboard.press("x")
    expect(settled).to_have_text("0 fixed, 1 dismissed")
    newest = max(finding.id for finding in safari.audit.report().findings)
    button(page, "Audit again").click()
    eventually(lambda: safari.audit.report().findings[0].id > newest)
    page.reload()
    expect(button(page, "Wrong class 0")).to_be_visible()
    expect(rows).to_contain_text("Doubled")
