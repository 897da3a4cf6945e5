"""Files whose bytes have changed, and what the doctor says of them."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tests.support import VILOD, box
from vilod import Project, VilodError, doctor
from vilod.models import runtime
from vilod.project.campaigns.pictures import picture_of
from vilod.project.records import Edit
from vilod.project.reviewing.close_ups import close_up
from vilod.project.upkeep import installation
from vilod.store.cache import pack, unpack


def flip(file, share=0.7):
    data = bytearray(file.read_bytes())
    data[int(share * len(data))] ^= 0x10
    file.write_bytes(data)


def findings(folder, **options):
    checks = doctor(folder, **options).checks
    return {c.subject: c for c in checks if c.state != "ok" and c.subject not in OF_THE_MACHINE}


OF_THE_MACHINE = ("Installation", "Frozen models", "Disk")


@pytest.fixture(autouse=True)
def no_probe(monkeypatch):
    """Starting PyTorch takes seconds. The command's test does it."""
    monkeypatch.setattr(installation, "runtimes", list)


@pytest.fixture
def own_cache(cache, tmp_path, monkeypatch):
    monkeypatch.setenv("VILOD_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@given(st.data())
def test_no_changed_byte_changes_an_array_unnoticed(data):
    values = np.arange(12, dtype=np.float32).reshape(3, 4)
    packed = bytearray(pack({"values": values}))
    packed[data.draw(st.integers(0, len(packed) - 1))] ^= data.draw(st.integers(1, 255))
    if (found := unpack(bytes(packed))) is not None:  # The seal's own name was hit.
        np.testing.assert_array_equal(found["values"], values, strict=True)


def test_damaged_features_and_pictures_are_made_again(own_cache, small_project):
    image, cache = small_project.image(1), small_project.workspace.cache

    def read():
        features = image.cached("kind", lambda: {"values": np.arange(500.0)})["values"].tolist()
        pictures = picture_of(image.file, cache), close_up(image.file, (1, 1, 9, 9), cache)
        return features, image.thumbnail(), pictures

    right = read()
    files = {file: file.read_bytes() for file in own_cache.glob("features/*/*/*")}
    assert len(files) == 4 and not findings(small_project.folder, thorough=True)
    for harm in (flip, lambda file: os.truncate(file, 300)):
        for file in files:
            harm(file)
        assert read() == right
        assert {file: file.read_bytes() for file in files} == files

    for file in files:
        flip(file)
    assert "Damaged files: 4" in findings(small_project.folder, thorough=True)["Cache"].found
    assert not findings(small_project.folder, thorough=True, fix=True)
    assert not any(map(Path.exists, files))


class Network(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.weights = torch.nn.Parameter(torch.linspace(-1, 1, 9_000).reshape(3, -1))

    def forward(self, pixels):
        return (pixels.float() @ self.weights,)


@pytest.mark.parametrize("harm", [flip, lambda file: os.truncate(file, 5_000)])
def test_a_damaged_network_is_converted_again(tmp_path, harm, monkeypatch):
    monkeypatch.setenv("VILOD_DEVICE", "cpu")
    file = runtime.converted(Network, tmp_path / "network.onnx")
    whole = file.read_bytes()
    harm(file)
    (found,) = runtime.load_network(Network, file)(np.ones((2, 2, 3), np.uint8))
    assert found.shape == (2, 2, 3_000) and file.read_bytes() == whole


def test_a_damaged_model_is_named_and_the_next_training_does_without_it(animals, empty_project):
    empty_project.add(animals)
    empty_project.train()
    flip(empty_project.folder / "models" / "1.safetensors")
    assert findings(empty_project.folder)["Trained models"].state == "problem"
    with Project(empty_project.folder) as project:
        with pytest.raises(VilodError, match=r"1\.safetensors, is damaged or gone.*Train again"):
            project.index()
        assert not project.train().warm_started
        project.index()
    assert findings(empty_project.folder)["Trained models"].state == "warning"


def test_the_doctor_finds_lost_sources_failed_jobs_and_leftovers(small_project, tmp_path):
    assert not findings(small_project.folder)
    (tmp_path / "pictures" / "01.png").unlink()
    queue = small_project.background.queue
    small_project.background.submit("train")
    queue.fail(queue.claim("worker"), "It broke.")
    found = findings(small_project.folder)
    assert "vilod relink" in found["Source files"].advice
    assert "It broke." in found["Unfinished work"].found

    queue.forget_failures()
    (small_project.folder / ".scratch" / "work-left").mkdir(parents=True)
    assert "work-left" in findings(small_project.folder)["Unfinished work"].found
    assert "Unfinished work" not in findings(small_project.folder, fix=True)


def test_the_doctor_makes_no_project(tmp_path):
    assert "none in" in findings(tmp_path / "nowhere")["Project"].found
    assert not (tmp_path / "nowhere").exists()


def test_the_command_reports_a_damaged_database_and_fails(sqlite, small_project, tmp_path):
    small_project.labels.save(1, Edit(boxes=[box(x1=12.3456789)]))
    small_project.close()
    file = small_project.folder / "vilod.db"
    data = bytearray(file.read_bytes())
    page = data.rindex(np.array(12.3456789, ">f8").tobytes()) // 4096 * 4096
    data[page : page + 8] = b"\xff" * 8
    file.write_bytes(data)
    command = [*VILOD, "doctor", "--json", "--project", small_project.folder]
    ran = subprocess.run(command, capture_output=True)
    checks = {check["subject"]: check for check in json.loads(ran.stdout)["checks"]}
    assert ran.returncode == 1 and checks["Device"]["state"] == "ok"
    assert "vilod restore" in checks["Database"]["advice"]
