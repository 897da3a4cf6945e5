"""PostgreSQL stops and starts under a running server and worker."""

from tests.support import box, draw_pictures, eventually, serving


def test_edits_are_refused_for_the_time_and_all_goes_on_afterwards(postgres, tmp_path):
    def save(image_id):
        edit = {"state": "draft", "boxes": [box().model_dump()]}
        return server.http.put(f"/api/images/{image_id}/labels", json=edit)

    def has_caught_up():
        status = server.http.get("/api/status").json()
        return not status["jobs"] and status["embedded"] == status["images"] == 3

    with serving(tmp_path / "project", draw_pictures(tmp_path / "pictures", 3)) as server:
        server.http.post("/api/classes", json={"name": "cat"}).raise_for_status()
        saved, worker = save(1).raise_for_status().json(), server.worker()
        eventually(lambda: "running" in server.http.get("/api/status").text)
        postgres.stop()
        try:
            refused = save(2)
        finally:
            postgres.start()
        assert refused.status_code == 503 and "Check that it is running" in refused.text
        assert save(2).json()["boxes"] == saved["boxes"]
        assert server.http.get("/api/images/1").json()["boxes"] == saved["boxes"]
        assert eventually(has_caught_up) and server.worker() == worker
