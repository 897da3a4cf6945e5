"""Twenty labelers at once, over HTTP."""

import threading
from concurrent.futures import ThreadPoolExecutor

from tests.support import box, draw_pictures
from tests.team.hosting import PASSWORD, hosting
from vilod import Team

LABELERS, IMAGES, SHARED = 20, 40, 4
"""The pool's images are dealt out. Five people at a time fight over each shared one."""


def save(http, image_id, boxes, state, revision):
    edit = {"state": state, "boxes": boxes, "revision": revision}
    return http.put(f"/api/images/{image_id}/labels", json=edit)


def work(http, number, start):
    """Returns the images that this labeler was given. Their boxes all start at x = `number`."""
    own, given = [box(x1=number, y1=y).model_dump() for y in (1, 2)], []
    start.wait()
    lease = http.post("/api/next").raise_for_status().json()
    start.wait()  # All twenty now hold an image.
    while lease:
        given.append(image_id := lease["image_id"])
        save(http, image_id, own[:1], "draft", 0).raise_for_status()
        assert http.put(f"/api/images/{image_id}/lease").json()["holder"] is None
        save(http, image_id, own, "done", 1).raise_for_status()
        lease = http.post("/api/next").raise_for_status().json()

    start.wait()
    shared = IMAGES + 1 + number % SHARED
    while True:
        card = http.get(f"/api/images/{shared}").raise_for_status().json()
        answer = save(http, shared, [*card["boxes"], own[0]], "done", card["revision"])
        if answer.status_code != 409:
            answer.raise_for_status()
            return given


def test_twenty_labelers_lose_no_edit(each_database, tmp_path):
    names = [f"labeler-{number:02}" for number in range(LABELERS)]
    with Team(tmp_path / "home", serving=True) as team:
        team.roots.allow(draw_pictures(tmp_path / "pictures" / "pool", IMAGES).parent)
        project = team.projects.open(team.projects.create("Birds"))
        assert project.workspace.db.engine.name.startswith(each_database)
        project.add(tmp_path / "pictures" / "pool")
        project.add(draw_pictures(tmp_path / "pictures" / "shared", SHARED, seed=1), split="val")
        project.classes.add("gull")
        project.suggest(10, strategy="random")
        for name in names:
            team.accounts.create(name, PASSWORD)
            team.members.set("birds", name, "labeler")

        start = threading.Barrier(LABELERS, timeout=120)
        with hosting(team) as host, ThreadPoolExecutor(LABELERS) as pool:
            clients = [host.client(name, "/p/birds") for name in names]
            given = list(pool.map(work, clients, range(LABELERS), [start] * LABELERS))

        assert all(given)
        assert sorted(key for keys in given for key in keys) == list(range(1, IMAGES + 1))
        for number, keys in enumerate(given):
            for card in project.labels.cards(keys):
                assert card.state == "done"
                assert card.boxes == [box(x1=number, y1=1), box(x1=number, y1=2)]
            events = project.history(author=names[number]).events
            assert sum(event.changes for event in events) == 2 * len(keys) + 1
        for turn, card in enumerate(project.labels.cards()[IMAGES:]):
            assert sorted(one.x1 for one in card.boxes) == list(range(turn, LABELERS, SHARED))
        assert [person.boxes for person in project.people()] == [2 * len(k) + 1 for k in given]
