"""Choosing a strategy, running it inside a lasso, and comparing curves."""

import shutil

from playwright.sync_api import expect

from tests.browser.driving import button, drag, expect_accessible, region
from tests.support import eventually
from vilod import simulate


def test_a_strategy_runs_in_a_lasso_and_a_simulation_is_a_baseline(
    page, server, animals, tmp_path, expected_errors
):
    plan = {"strategies": ["random"], "seeds": [0], "sizes": [3, 6]}
    simulate(animals, tmp_path / "tried", **plan)
    shutil.copytree(tmp_path / "tried", server.project / "simulations" / "own")
    server.start(animals)
    eventually(lambda: (status := server.call("/status"))["model"] and not status["jobs"])
    page.goto(server.link)

    button(page, "Round settings").click()
    page.get_by_label("Strategy").select_option("entropy")
    page.get_by_label("Uncertain images for each one kept").fill("2")
    page.get_by_label("Images per round").fill("2")
    expect_accessible(page)
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert server.call("/settings")["shortlist"] == 2

    canvas = region(page, "Map").locator("canvas").first
    drag(page, canvas, (0.01, 0.12), (0.99, 0.12), (0.99, 0.9), (0.01, 0.9))
    expect(button(page, "Suggest from these")).to_be_enabled()
    lassoed = page.evaluate("history.state.selection")
    button(page, "Suggest from these").click()
    expect(region(page, "Images")).to_contain_text("entropy of")
    batch = server.call("/suggestions")
    assert [s["strategy"] for s in batch] == ["entropy"] * 2
    assert set(server.call("/utility")["id"]) <= set(lassoed)
    page.get_by_label("Colour").select_option("utility")
    expect(region(page, "Map")).to_contain_text("Most wanted by entropy")

    page.get_by_role("link", name="Training").click()
    curve = page.get_by_role("figure", name="Learning curve")
    page.get_by_label("Baseline").select_option("random on own")
    expect(curve).to_contain_text("random on own")
    expect(curve.locator("path[stroke-dasharray]")).to_have_count(1)

    expected_errors.append("400")
    page.get_by_label("Baseline").select_option("From a folder…")
    folder = page.get_by_label("Folder of a project or a simulation")
    for source, shown in (
        (animals, "no project and no simulation"),
        (tmp_path / "tried" / "vilod-work" / "random-0", "project’s own estimates"),
    ):
        folder.fill(str(source))
        button(page, "Draw its curve").click()
        expect(page.get_by_text(shown)).to_be_visible()
    page.reload()
    expect(curve).to_contain_text("random-0")
    expect_accessible(page)
