import json
import subprocess

import numpy as np
import pytest
from PIL import Image

from tests.support import VILOD
from vilod.core.errors import VilodError
from vilod.project.finding.search_records import Search
from vilod.project.records import Edit
from vilod.project.reviewing.objects import OTHER, Found


@pytest.fixture
def zoo(empty_project, animals):
    """Four elephants and four zebras are labelled, and two of each are not."""
    empty_project.add(animals)
    return empty_project


def proposed(project):
    """The class of each searched image's best open object."""
    names, found = {c.id: c.name for c in project.classes.all()}, project.objects.read(["open"])
    order = np.argsort(found.scores)
    best = dict(zip(found.image_ids[order], found.class_ids[order], strict=True))
    return sorted(names.get(class_id, "other") for class_id in best.values())


def test_words_name_classes_and_a_bad_word_changes_nothing(zoo):
    state = zoo.find("Elephants", "zebra", "car")
    assert (state.images, state.running) == (4, False)
    assert state.answer.back_end.startswith("Built-in")
    assert proposed(zoo) == ["elephant"] * 2 + ["zebra"] * 2
    assert zoo.status().classes == ["buffalo", "elephant", "rhino", "zebra", "car"]
    with pytest.raises(VilodError, match="doesn't know “helmet”"):
        zoo.find("helmet")
    assert len(proposed(zoo)) == 4 and "helmet" not in zoo.status().classes
    assert zoo.find("zebra", min_area=1e9).objects == 0
    assert proposed(zoo) == []


@pytest.mark.parametrize("options", [{"confidence": 2}, {"min_area": -1}, {"words": ["a\0"]}])
def test_a_bad_option_is_named(small_project, options):
    with pytest.raises(VilodError, match=f"Can't search with {next(iter(options))}"):
        small_project.find("cat", **options)


def test_examples_are_needed_before_they_can_decide(small_project):
    with pytest.raises(VilodError, match="no example yet"):
        small_project.find()


def test_boxes_decide_the_classes_and_a_threshold_what_is_other(zoo):
    zoo.find("animal", by_examples=True)
    assert proposed(zoo) == ["elephant"] * 2 + ["zebra"] * 2
    assert "animal" not in zoo.status().classes
    assert zoo.classing.report().held_out.keys() == {"centroid", "projector", "linear"}
    spaces = zoo.classing.spaces()
    assert len(spaces.ids) == len(spaces.before) == len(spaces.after) == len(zoo.objects.read())

    histogram = zoo.classing.histogram()
    assert sum(histogram.counts) == len(spaces.ids)
    between = np.mean([one.similarity for one in histogram.just_above[:2]])
    zoo.configure(min_similarity=between)
    zoo.classing.update()
    moved = zoo.classing.histogram()
    assert moved.above == histogram.above - 1 == (zoo.objects.read().class_ids != OTHER).sum()
    assert moved.just_below[-1].id == histogram.just_above[0].id
    assert zoo.configure(similarity="euclidean").min_similarity is None


def test_one_example_image_finds_its_like_and_hides_the_rest(empty_project, animals, tmp_path):
    label = max(f for f in animals.glob("*.txt") if f.read_text().startswith("3 "))
    photo = next(f for f in animals.glob(f"{label.stem}.*") if f != label)
    Image.open(photo).convert("RGB").save(tmp_path / "stripes.png")
    empty_project.add(animals, labels=False)
    command = ["find", "--examples", tmp_path / "stripes.png", "--json", "--project"]
    told = json.loads(subprocess.check_output([*VILOD, *command, empty_project.folder]))
    # Three of the six photos that the set calls zebras show rhinos.
    assert proposed(empty_project) == ["other"] * 9 + ["stripes"] * 3
    assert told["classes"]["stripes"] == 3 and told["classing"]["method"] == "centroid"


def test_example_images_are_added_all_or_none_and_never_from_the_test_split(
    small_project, tmp_path
):
    folder = tmp_path / "examples" / "cat"
    folder.mkdir(parents=True)
    Image.new("I;16", (900, 30), 500).save(folder / "a.png")
    (folder / "b.jpg").write_bytes(b"no image")
    with pytest.raises(VilodError, match=r"b\.jpg"):
        small_project.examples.add(folder.parent)
    assert small_project.examples.all() == []
    (folder / "b.jpg").unlink()
    for _ in range(2):
        small_project.examples.add(folder.parent)
    (example,) = small_project.examples.all()
    assert (example.class_id, example.name) == (1, "a.png")
    small_project.examples.remove(example.id)
    small_project.add(folder, split="test")
    with pytest.raises(VilodError, match="is a test image"):
        small_project.examples.add(folder)


def test_a_preview_follows_the_settings_and_stores_no_object(zoo):
    zoo.previews.make(["zebra"])

    def kept(**options):
        images = zoo.previews.read(Search(**options)).images
        return sum(hit.fate == "kept" for image in images for hit in image.hits)

    assert kept(confidence=0.05, overlap=1) >= kept() >= 2 > kept(min_area=1e9) == 0
    assert len(zoo.objects.read()) == 0
    zoo.previews.make(["zebbra"])
    assert "nearest words: zebra" in zoo.previews.read(Search()).problem


@pytest.mark.parametrize(
    ("source", "strict", "decided"),
    [
        ("model", False, "zebra"),
        ("model", True, "elephant"),
        ("examples", False, "zebra"),
        ("examples", True, "other"),
    ],
)
def test_examples_correct_any_objects_class_but_hide_none_of_the_models(
    zoo, source, strict, decided
):
    zoo.find("zebra")
    found = zoo.objects.read()
    zoo.objects.clear()
    elephant = next(c.id for c in zoo.classes.all() if c.name == "elephant")
    wrong = Found(found.boxes[:1], np.array([0.9]), np.array([elephant]))
    zoo.objects.add({int(found.image_ids[0]): wrong}, source)
    zoo.configure(min_similarity=1 if strict else 0)
    zoo.review_objects()
    assert proposed(zoo) == [decided]


def test_labelling_by_words_again_loses_no_image(zoo):
    assert zoo.autolabel("zebra").images == zoo.autolabel("zebra", min_area=1).images == 2
    with pytest.raises(VilodError, match=r"doesn't know “rhino”\. Search"):
        zoo.autolabel("rhino")
    assert zoo.find("elephant").images == zoo.label_found().images == 2
    assert zoo.status().model_labeled == 4
    assert zoo.classing.report() is not None, "words alone are decided as in the page"


def test_a_rejection_teaches_other_and_a_models_labels_teach_nothing(zoo):
    zoo.find("animal", by_examples=True)
    before, found = zoo.classing.report(), zoo.objects.read()
    zoo.verdicts.give([int(found.ids[0])], "rejected")
    box = zoo.labels.cards()[0].boxes[0].model_copy(update={"origin": "model"})
    zoo.labels.save(int(found.image_ids[-1]), Edit(state="draft", boxes=[box]))
    zoo.classing.update()
    after = zoo.classing.report()
    assert (after.rejected, after.examples) == (1, before.examples)


def test_autolabel_by_words_marks_its_labels_and_can_be_undone(zoo):
    def autolabel(*options):
        command = [*VILOD, "autolabel", *options, "--json", "--project", zoo.folder]
        return json.loads(subprocess.check_output(command))

    def labels():
        return [(card.state, card.boxes) for card in zoo.labels.cards()]

    before = labels()
    zoo.find("elephant")
    assert zoo.label_found().images == 2
    assert autolabel("--words", "zebra, cars")["images"] == 2
    changed = [now for now, was in zip(labels(), before, strict=True) if now != was]
    assert len(changed) == 2
    assert {(s, b.origin, b.class_id) for s, boxes in changed for b in boxes} == {
        ("draft", "model", 4)
    }
    assert zoo.rest.undo() == 2
    assert labels() == before
