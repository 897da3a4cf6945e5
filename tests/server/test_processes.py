import signal
import subprocess

import psutil
import pytest
import safetensors.numpy

from tests.support import VILOD, draw_pictures, eventually, serving


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_the_worker_stops_with_the_server(tmp_path, name):
    with serving(tmp_path) as server, server.http.stream("GET", "/api/events"):
        worker = server.worker()
        server.process.send_signal(signal.Signals[name])
        assert server.process.wait() == (-signal.SIGKILL if name == "SIGKILL" else 0)
        assert eventually(lambda: has_ended(worker))


def test_a_killed_worker_is_replaced(server):
    killed = server.worker()
    killed.kill()
    eventually(lambda: server.worker() != killed)
    round_before = server.http.get("/api/status").json()["round"]
    server.http.post("/api/suggestions", json={"strategy": "random"})
    assert eventually(lambda: server.http.get("/api/status").json()["round"] > round_before)


def test_a_project_is_served_once(server, folder):
    command = [*VILOD, "up", "--no-browser", "--port", "0", "--project", folder / "project"]
    second = subprocess.run(command, capture_output=True, text=True)
    assert second.returncode == 1
    assert "already serving" in second.stderr


def test_the_worker_does_a_round_and_the_server_never_imports_torch(animals, tmp_path):
    def idle_status():
        status = server.http.get("/api/status").json()
        return all(job["error"] for job in status["jobs"]) and status

    with serving(tmp_path / "project", animals) as server:
        status = eventually(idle_status)
        assert status["jobs"] == []
        assert (status["embedded"], status["indexed"], status["model"]["images"]) == (12, 12, 8)
        assert server.http.get("/api/map").json()["layers"] == {"done": 8, "suggested": 4}
        points = safetensors.numpy.load(server.http.post("/api/map/points", json={}).content)
        cards = server.http.post("/api/cards", json={"ids": points["id"].tolist()}).json()
        assert [card["model_version"] for card in cards] == [1] * 12

        server.http.get("/api/images/1/thumbnail").raise_for_status()
        server.http.post("/api/models/1/use").raise_for_status()
        if psutil.LINUX:
            libraries = " ".join(part.path for part in server.process.memory_maps())
            assert "numpy" in libraries
            assert "libtorch" not in libraries


def test_images_added_by_another_command_reach_the_map(tmp_path):
    photos, project = draw_pictures(tmp_path / "photos", 2), tmp_path / "project"
    with serving(project) as server:
        eventually(lambda: not server.http.get("/api/status").json()["jobs"])
        subprocess.run([*VILOD, "add", photos, "--project", project], check=True)
        assert eventually(lambda: server.http.get("/api/map").json()["images"]) == 2
