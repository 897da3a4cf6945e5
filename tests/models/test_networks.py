"""The converted networks against their sources, with real weights."""

import sys

import numpy as np
import pytest
import torch
import transformers
from PIL import Image

from vilod import Project, VilodError
from vilod.core import boxes as geometry
from vilod.core.arrays import unit_rows
from vilod.core.progress import silent
from vilod.models import hub, modules, runtime
from vilod.models.frozen import FrozenModels
from vilod.project.records import Settings


@pytest.fixture(scope="module")
def photo(data):
    return Image.open(sorted((data / "wildlife/train/images").iterdir())[3]).convert("RGB")


def frozen(cache, embedder=None):
    return FrozenModels(
        embedder or Settings().embedder, Settings().proposer, cache / "models", silent
    )


def render(photo):
    return lambda size: np.asarray(photo.resize(size))


def test_tokens_are_those_of_transformers(photo):
    folder = hub.fetch(Settings().embedder, silent).folder
    pixels = torch.tensor(render(photo)((182, 126)))
    with torch.no_grad():
        stock = transformers.Dinov2Model.from_pretrained(folder)(modules.normalised(pixels))
        (ours,) = modules.Tokens(folder)(pixels)
    assert ours.numpy() == pytest.approx(stock.last_hidden_state[0].numpy(), abs=1e-3)


def test_eight_bit_networks_agree_with_pytorch(photo, cache, monkeypatch):
    def outputs():
        models = frozen(cache)
        maps = models.map(render(photo), photo.size, 224, mirrored=False)
        return models.query(render(photo), photo.size), maps

    monkeypatch.setenv("VILOD_DEVICE", "cpu")
    quick, quick_maps = outputs()
    monkeypatch.setenv("VILOD_DEVICE", "cpu:0")  # This takes the path of a GPU.
    exact, exact_maps = outputs()
    assert exact.objectness[0] > 0.9
    assert geometry.iou(exact.boxes[:1], quick.boxes).max() > 0.93
    for name in ("patches", "edges"):
        a, b = (unit_rows(getattr(maps, name).unpack()) for maps in (quick_maps, exact_maps))
        assert (a * b).sum(axis=2).mean() > 0.85


@pytest.mark.parametrize("name", ["gpu", "cuda:99"])
def test_a_device_that_is_not_here_is_named(name, monkeypatch):
    monkeypatch.setenv("VILOD_DEVICE", name)
    with pytest.raises(VilodError, match=f"VILOD_DEVICE is “{name}”, but .* finds only: .*cpu"):
        runtime.device()


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB"), "memory is full"),
        (RuntimeError("CUDA error: out of memory"), "memory is full"),
        (RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED"), "memory is full"),
        (RuntimeError("The shapes differ"), "shapes differ"),
    ],
)
def test_a_full_gpu_is_told_from_other_errors(error, message):
    class Failing(torch.nn.Module):
        def forward(self, _):
            raise error

    with pytest.raises((VilodError, RuntimeError), match=message):
        runtime.on_torch(Failing(), "cpu")(np.zeros((2, 2, 3), np.uint8))


def test_a_model_of_the_wrong_kind_is_named(photo, tmp_path):
    with pytest.raises(VilodError, match="holds a detr model, not dinov2"):
        frozen(tmp_path, Settings().proposer).embed(render(photo), photo.size)


def test_projects_in_one_process_share_a_network(empty_project, tmp_path):
    with Project(tmp_path / "other") as other:
        assert other.library.models is not empty_project.library.models
        one, two = (p.library.models.network("Tokens") for p in (empty_project, other))
    assert one is two


def test_without_a_gpu_s_driver_the_device_is_found_without_pytorch(monkeypatch, tmp_path):
    monkeypatch.delenv("VILOD_DEVICE", raising=False)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(runtime, "GPU_DRIVERS", [tmp_path / "driver"])
    assert runtime.device() == "cpu"
    (tmp_path / "driver").touch()
    assert runtime.device() == "cuda"
