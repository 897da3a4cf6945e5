"""A labeler sees their own figures and history, and nobody else's."""

from tests.support import box


def test_figures_and_history_by_role(host):
    lena, rita = (host.client(name, "/p/birds") for name in ("lena", "rita"))
    for http, image_id in ((lena, 1), (rita, 2)):
        edit = {"boxes": [box().model_dump()]}
        http.put(f"/api/images/{image_id}/labels", json=edit).raise_for_status()

    def seen_by(http):
        people, history = (http.get(f"/api/{part}").json() for part in ("people", "history"))
        return {one["name"] for one in people}, {one["author"] for one in history["events"]}

    assert seen_by(lena) == ({"lena"}, {"lena"})
    assert seen_by(rita) == ({"lena", "rita"}, {"lena", "rita"})
    assert lena.get("/api/history", params={"author": "rita"}).status_code == 403
