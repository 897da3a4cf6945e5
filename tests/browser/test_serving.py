"""Serving a model from the page, with a client on the real endpoint."""

import io
from concurrent.futures import ThreadPoolExecutor

import httpx
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driving import button, expect_accessible, open_id, region
from tests.safari import photos
from tests.support import eventually, slow


@slow
def test_serve_keep_and_label(safari, server, page, data):
    safari.index()
    safari.train()
    server.start()
    page.goto(server.link)
    page.get_by_role("link", name="Serving").click()
    page.get_by_label("Name of a new key").fill("<b>gate</b>")
    button(page, "Make a key").click()
    key = page.get_by_label("New key", exact=True).input_value()

    def send(content, key=key):
        headers = {"authorization": f"Bearer {key}"}
        url = f"{server.origin}/api/open/predict"
        return httpx.post(url, content=content, headers=headers, timeout=180, trust_env=False)

    zebra, *others = (photo.read_bytes() for photo, _ in photos(data, "3", 20, 4))
    assert [send(zebra, "wrong").status_code, send(zebra).status_code] == [401, 409]
    button(page, "Serve").click()
    expect(page.get_by_role("status", name="Served model")).to_have_text("Serving version 1")
    answer = send(zebra).json()
    assert ([one["name"] for one in answer["objects"]], answer["kept"]) == (["zebra"], None)

    Image.new("1", (8_000, 7_000)).save(huge := io.BytesIO(), "PNG")
    for content, cause in (
        (zebra[:9_000], "truncated"),
        (b"", "empty"),
        (huge.getvalue(), "limit"),
    ):
        refusal = send(content)
        assert (refusal.status_code, cause in refusal.text) == (400, True)
        assert str(safari.folder) not in refusal.text

    keep = page.get_by_label("Keep uncertain or novel images")
    keep.click()
    expect(keep).to_be_checked()
    page.get_by_label("Uncertain below").fill("100")
    page.keyboard.press("Enter")
    eventually(lambda: server.call("/serving")["settings"]["uncertain_below"] == 1)
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(send, [*others, others[0]]))
    assert sum(bool(one.json()["kept"]) for one in answers) == 3
    expect(region(page, "Images from use").get_by_role("listitem")).to_have_count(3)
    expect(region(page, "Keys")).to_contain_text("<b>gate</b>9 requests")
    expect_accessible(page)

    safari.serving.configure(per_minute=1)
    refusal = next(one for one in map(send, [b"", b""]) if one.status_code == 429)
    assert 0 < int(refusal.headers["retry-after"]) <= 60
    assert not any(safari.folder.glob(".scratch/*"))

    page.get_by_role("link", name="Show on the map").click()
    expect(page.get_by_role("switch", name="From use 3")).to_be_visible()
    expect(region(page, "Images")).to_contain_text("3 images")
    page.go_back()
    button(page, "Label 3 images").click()
    assert safari.labels.card(open_id(page)).kept
    button(page, "Back").click()
    button(page, "Ask the crowd").click()
    page.get_by_label("Title").fill("Zebras")
    button(page, "Open the campaign").click()
    expect(page).to_have_url(f"{server.origin}/crowd/1/share")
    assert server.call("/campaigns")[0]["limited"]
