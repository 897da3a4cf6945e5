"""Bulk work on real Ray clusters, which listen on loopback alone."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from sqlalchemy import select

import vilod
from tests.cluster import empty_cache, kill, stamp, two_nodes
from tests.support import draw_pictures, eventually, free_port, serving, slow
from vilod import Project, VilodError
from vilod.cli.main import app
from vilod.jobs.cluster import link
from vilod.project.batches import for_each
from vilod.project.learning.stored_detections import unpack_detections
from vilod.store.schema import BoxRow, CutoutRow, ImageRow, PointRow, PredictionRow


@pytest.fixture(scope="module")
def running_nodes(tmp_path_factory, cache):
    with two_nodes(tmp_path_factory.mktemp("nodes"), cache) as nodes:
        yield nodes


@pytest.fixture
def nodes(running_nodes, monkeypatch):
    monkeypatch.setenv("RAY_AUTH_TOKEN", running_nodes.token)
    yield running_nodes
    shutil.rmtree(running_nodes.imports / "vilod", ignore_errors=True)


@pytest.mark.parametrize("command", ["index", "predict . --out x", "autolabel", "find", "up"])
def test_a_cluster_that_is_not_there_is_named(tmp_path, command):
    address = f"127.0.0.1:{free_port()}"
    asked = [*command.split(), "--ray", address, "--project", str(tmp_path)]
    with pytest.raises(VilodError, match=f"Can't reach the Ray cluster at {address}"):
        app(asked, standalone_mode=False)


@pytest.mark.parametrize("address", ["", "localhost", "ray://localhost:1", "localhost:x", "[::1"])
def test_what_is_no_address_is_refused(tmp_path, address):
    with pytest.raises(VilodError, match="HOST:PORT"):
        Project(tmp_path, ray=address)


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(link, "find_spec", lambda name: None)
    with pytest.raises(VilodError, match=r"pip install '\.\[ray\]'"):
        Project(tmp_path, ray="local")


@slow
def test_a_wrong_token_is_named(nodes, tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_AUTH_TOKEN", "another")
    with pytest.raises(VilodError, match="RAY_AUTH_TOKEN"):
        Project(tmp_path, ray=nodes.address)


@slow
def test_a_node_without_vilod_is_refused(nodes, tmp_path):
    (nodes.imports / "vilod").mkdir()
    (nodes.imports / "vilod/__init__.py").write_text("raise ImportError('No module named vilod')")
    with pytest.raises(VilodError, match="has no vilod"):
        Project(tmp_path, ray=nodes.address)


@slow
def test_a_node_with_other_code_is_refused(nodes, tmp_path):
    skipped = shutil.ignore_patterns("static", "__pycache__")
    copy = shutil.copytree(Path(vilod.__file__).parent, nodes.imports / "vilod", ignore=skipped)
    (copy / "core/newer.py").write_text("NEW = True\n")
    with pytest.raises(VilodError, match=r"has vilod build \w+, and this is vilod build"):
        Project(tmp_path, ray=nodes.address)


def rows(project, *columns):
    with project.workspace.db.read() as session:
        return [tuple(row) for row in session.execute(select(*columns).order_by(*columns[:-1]))]


def boxes(project):
    corners = BoxRow.x1, BoxRow.y1, BoxRow.x2, BoxRow.y2
    return np.array(rows(project, BoxRow.image_id, BoxRow.class_id, *corners))


def results(project, photos):
    """Of indexing, prediction, and the three ways of auto-labeling, as arrays by name."""
    project.index()
    project.predict(photos, out := project.folder / "predicted.json", min_score=0.05)
    yield "networks", list(project.library.models._networks)
    written = json.loads(out.read_text())["annotations"]
    yield "predicted", [[a["image_id"], a["category_id"], a["score"], *a["bbox"]] for a in written]
    for key, embedding in rows(project, PointRow.image_id, PointRow.embedding):
        yield f"embedding {key}", np.frombuffer(embedding, np.float16)
    for key, blob in rows(project, PredictionRow.image_id, PredictionRow.detections):
        found = unpack_detections(blob)[0]
        yield f"pre-labels {key}", np.column_stack([found.boxes, found.classes, found.scores])
    assert project.autolabel("elephant", "zebra").boxes
    yield "by words", boxes(project)
    assert project.autolabel(by_examples=True).boxes
    yield "by examples", boxes(project)
    cutouts = rows(project, CutoutRow.object_id, CutoutRow.embedding)
    yield "cut-outs", [np.frombuffer(embedding, np.float16) for _, embedding in cutouts]
    assert project.rest.label(0.8).boxes
    yield "by the model", boxes(project)
    yield (
        "flagged",
        [key for key, problem in rows(project, ImageRow.id, ImageRow.problem) if problem],
    )


def has_run_a_model(process):
    with suppress(psutil.NoSuchProcess):
        return any("onnxruntime" in part.path for part in process.memory_maps())


@pytest.fixture
def own_cache(cache, tmp_path, monkeypatch):
    monkeypatch.setenv("VILOD_CACHE", str(empty_cache(tmp_path / "local-cache", cache)))


@slow
def test_two_nodes_give_the_local_results_also_when_one_is_killed(
    sqlite, safari, nodes, cache, tmp_path, monkeypatch
):
    safari.train()
    safari.close()
    shutil.copytree(safari.folder, tmp_path / "twin")
    photos, killed_at = tmp_path / "photos", []
    expected = dict(results(safari, photos))

    def kill_midway(step, done, total):
        if step == "Predicting" and total / 2 <= done < total and not killed_at:
            assert any(map(has_run_a_model, nodes.second.children()))
            nodes.kill_second()
            killed_at.append(done)

    monkeypatch.setenv("VILOD_CACHE", str(empty_cache(tmp_path / "cache", cache)))
    with Project(tmp_path / "twin", author="ann", progress=kill_midway, ray=nodes.address) as twin:
        assert twin.library.cluster_workers() == 2
        files = [twin.image(key).file for key in range(1, 13)]
        slices = [twin.library.outcomes(for_each(stamp), files, bulk=True) for _ in range(3)]
        assert len({loaded for each in slices for loaded in each}) <= 2

        found = dict(results(twin, photos))
        assert killed_at and twin.library.cluster_workers() == 1
        assert found.pop("networks") == [], "the driver ran a frozen model itself"
        assert found.keys() == expected.keys() - {"networks"}
        for name, values in found.items():
            np.testing.assert_array_equal(values, expected[name], err_msg=name)

        with monkeypatch.context() as patch:
            patch.delattr(link.Cluster, "map")  # A rerun sends nothing.
            twin.index()
            twin.predict(photos, again := tmp_path / "again.json", min_score=0.05)
        assert again.read_bytes() == (twin.folder / "predicted.json").read_bytes()


def test_the_worker_reads_a_bucket_on_a_local_ray_that_keeps_to_loopback_and_ends_with_it(
    own_cache, bucket, empty_project, tmp_path
):
    empty_project.add(bucket.upload(draw_pictures(tmp_path / "pictures", 3)))
    with serving(empty_project.folder, "--ray", "local") as server:
        eventually(lambda: empty_project.status().indexed == 3)
        (driver,), started = server.worker().children(), server.worker().children(recursive=True)
        assert any(map(has_run_a_model, started)) and not has_run_a_model(server.worker())
        folder, pids = Path(driver.cwd()), {each.pid for each in started}
        sockets = [each for each in psutil.net_connections() if each.pid in pids]
        hosts = {end.ip for each in sockets for end in (each.laddr, each.raddr) if end}
        assert hosts and hosts <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
        (head,) = (each for each in started if each.name() == "gcs_server")
        assert head.environ()["RAY_AUTH_MODE"] == "token"
        assert not any("dashboard.py" in " ".join(each.cmdline()) for each in started)
        kill([server.worker(), server.process])
    eventually(lambda: not any(map(is_alive, started)))
    assert not folder.exists()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
