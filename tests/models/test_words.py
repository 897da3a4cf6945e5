import shutil

import httpx
import huggingface_hub
import numpy as np
import pytest
import torch
import transformers
from huggingface_hub.errors import GatedRepoError
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.models.tiny_finders import BUILDERS
from vilod.core import boxes as geometry
from vilod.core.errors import VilodError
from vilod.core.progress import silent
from vilod.media.images import probe
from vilod.models.frozen import FrozenModels
from vilod.models.words import load_finder
from vilod.models.words.base import FLOOR, Hits
from vilod.models.words.sieve import sieve
from vilod.project.records import Settings
from vilod.project.seen import SeenImage
from vilod.store.cache import Cache

WORDS = ["cat", "zebra"]


def load(model=""):
    return load_finder(str(model), Settings().proposer, silent)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folders = {title: tmp_path_factory.mktemp("tiny") for title in BUILDERS}
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    for title, build in BUILDERS.items():
        torch.manual_seed(0)
        build(folders[title])
    yield folders
    torch.set_num_threads(threads)


@pytest.fixture
def scene(data, cache, tmp_path, request):
    """A zebra, twice as wide as high."""
    train = data / "wildlife" / "train"
    labels = sorted(train.glob("labels/*"), reverse=True)  # The first “zebra” is a rhino.
    label = next(f for f in labels if f.read_text().split()[::5] == ["3"])
    photo = Image.open(next(train.glob(f"images/{label.stem}.*")))
    photo.convert("RGB").resize(getattr(request, "param", (512, 256))).save(tmp_path / "zebra.png")
    models = FrozenModels(Settings().embedder, Settings().proposer, cache / "models", silent)
    return SeenImage(probe(tmp_path / "zebra.png"), Cache(tmp_path / "cache"), models)


@pytest.mark.parametrize("title", ["Built-in detector", *BUILDERS])
def test_contract(title, tiny, scene):
    finder = load(tiny.get(title, ""))
    assert finder.name.startswith(title)
    assert FLOOR < finder.confidence < 1
    assert finder.meaning("Zebra") == ["zebra"]
    with pytest.raises(VilodError, match="“a very long"):
        finder.meaning("a very long description " * 4)

    hits = finder.find(scene, WORDS)
    assert hits.boxes.shape == (len(hits.scores), 4) and len(hits.words) == len(hits.scores) > 0
    assert (hits.boxes == geometry.clip(hits.boxes, *scene.size)).all()
    assert (geometry.areas(hits.boxes) > 0).all()
    assert (np.diff(hits.scores) <= 0).all() and FLOOR <= hits.scores[-1] <= hits.scores[0] <= 1
    assert set(hits.words) <= {0, 1}
    if title != "Grounding DINO":  # It reads the words as one sentence.
        assert 1 - finder.find(scene, WORDS[::-1]).words[0] == hits.words[0]
    scene.file.path.unlink()
    assert (finder.find(scene, WORDS).boxes == hits.boxes).all(), "it comes from the cache"


@pytest.mark.parametrize("scene", [(64, 32)], indirect=True)  # So that neither resizes it first.
@pytest.mark.parametrize("title", ["OWLv2", "Grounding DINO"])
def test_boxes_and_scores_are_those_of_the_librarys_own_processor(title, tiny, scene):
    finder, owl = load(tiny[title]), title == "OWLv2"
    kind = transformers.Owlv2Processor if owl else transformers.GroundingDinoProcessor
    processor = kind(finder._prepare, finder.tokenizer)
    image, length = Image.open(scene.file.path), {"max_length": 16} if owl else {}
    with torch.no_grad():
        inputs = processor(images=image, text=[WORDS], return_tensors="pt", **length)
        output = finder.network(**inputs)
        (theirs,) = processor.post_process_grounded_object_detection(
            output, threshold=-1, target_sizes=[(32, 64)]
        )
        boxes, scores = finder.run(scene, WORDS)
    assert boxes.numpy() == pytest.approx(theirs["boxes"].numpy(), abs=1e-3)
    # Grounding DINO's own score also counts the marks between the words.
    assert (scores.amax(dim=1) <= theirs["scores"] + 1e-5).all()
    assert torch.isclose(scores.amax(dim=1), theirs["scores"]).any()


def test_the_narrowest_word_that_fits_names_a_box(scene):
    assert load().find(scene, ["animal", "zebras", "car"]).words[0] == 1


@pytest.fixture(scope="module")
def detector():
    return load()


@pytest.mark.parametrize(
    ("word", "meaning"),
    [
        ("Cars", ["car"]),
        ("buses", ["bus"]),
        ("a bus", ["bus"]),
        ("knives", ["knife"]),
        ("People", ["person"]),
        ("lorries", ["truck"]),
        ("traffic-lights", ["traffic light"]),
        ("scissors", ["scissors"]),
        ("pets", ["cat", "dog"]),
    ],
)
def test_plurals_and_synonyms(detector, word, meaning):
    assert detector.meaning(word) == meaning


@pytest.mark.parametrize(
    ("word", "hint"), [("elefant", "words: elephant"), ("red cars", "words: car"), ("hat", "OWLv2")]
)
def test_an_unknown_word_gets_the_nearest_ones_and_advice(detector, word, hint):
    with pytest.raises(VilodError, match=f"doesn't know “{word}”.*{hint}"):
        detector.meaning(word)


@pytest.mark.parametrize("gated", [True, False])
def test_a_model_that_cant_be_had_says_what_to_do(gated, monkeypatch):
    def refuse(*_, **__):
        answer = httpx.Response(403, request=httpx.Request("GET", "http://127.0.0.1/"))
        raise GatedRepoError("403", response=answer) if gated else OSError("No route")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    advice = "gated. Accept its licence" if gated else "Check the connection"
    with pytest.raises(VilodError, match=f"{advice}.*built-in detector needs no"):
        load("someone/unseen")


def test_a_wrong_or_incomplete_folder_is_named(tiny, tmp_path):
    with pytest.raises(VilodError, match="is a dinov2 model"):
        load(Settings().embedder)
    for name in ("config.json", "model.safetensors"):
        shutil.copy(tiny["OWLv2"] / name, tmp_path)
    with pytest.raises(VilodError, match="all of its files"):
        load(tmp_path)


def test_each_rule_of_the_sieve():
    boxes = [(0, 0, 100, 100), (2, 2, 99, 99), (9, 9, 40, 40), (50, 50, 80, 80), (200, 0, 205, 5)]
    scores, words = np.array([0.9, 0.8, 0.8, 0.8, 0.7, 0.2]), np.array([0, 1, 0, 1, 0, 0])
    hits = Hits(np.array([*boxes, (0, 0, 300, 300)], float), scores, words)
    assert sieve(hits, 0.5, 0.6, True, 100) == ["kept", "overlap", "part", "kept", "small", "faint"]
    assert sieve(hits, 0.1, 1, False, 0) == ["kept"] * 6


@given(st.integers(0, 10_000), st.integers(0, 12), st.floats(0, 1))
def test_kept_boxes_overlap_no_more_than_allowed(seed, count, overlap):
    rng = np.random.default_rng(seed)
    boxes = geometry.from_centres(rng.uniform(0, 30, (count, 2)), rng.uniform(1, 40, (count, 2)))
    fates = np.array(sieve(Hits(boxes, rng.random(count), np.zeros(count)), 0, overlap, True, 0))
    kept = boxes[fates == "kept"]
    assert (np.triu(geometry.iou(kept, kept), 1) <= overlap).all()
    assert bool(len(kept)) == bool(count)
