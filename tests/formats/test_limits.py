"""Label files that are too large or too deep, or that point elsewhere."""

import os

import pytest

from tests.formats.files import Read, picture, write

DEEP = "[" * 100_000 + "]" * 100_000


@pytest.mark.parametrize(
    ("name", "start", "megabytes"),
    [
        ("labels/a.txt", "0 0.5", 50),
        ("Annotations/a.xml", "<annotation>", 50),
        ("data.yaml", "names:", 2),
        ("coco.json", "{", 2000),
        ("cvat.xml", "<annotations>", 2000),
        ("boxes.csv", "file,class,x1,y1,x2,y2\n", 2000),
    ],
)
def test_a_file_past_its_limit_is_named_without_being_read(tmp_path, name, start, megabytes):
    picture(tmp_path / "images/a.jpg")
    write(tmp_path / "labels/a.txt", "")
    os.truncate(write(tmp_path / name, start), megabytes * 10**6 + 1)
    assert f"larger than the limit of {megabytes:,} MB" in Read(tmp_path).said


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.json", f'{{"categories": {DEEP}}}'),
        ("x.json", f'[{{"result": {DEEP}}}]'),
        ("a.json", f'{{"shapes": {DEEP}}}'),
        ("data.yaml", f"names: {DEEP}"),
    ],
    ids=["coco", "labelstudio", "labelme", "yolo"],
)
def test_deep_nesting_is_refused(tmp_path, name, text):
    picture(tmp_path / "a.jpg")
    write(tmp_path / "a.txt", "")
    write(tmp_path / name, text)
    assert "nested too deeply" in Read(tmp_path).said


@pytest.mark.parametrize("name", ["annotations.xml", "tasks.json", "train.csv"])
def test_what_a_failed_export_leaves_is_reported(tmp_path, name):
    picture(tmp_path / "a.jpg")
    write(tmp_path / name, "")
    assert Read(tmp_path).said == f"{name}:None: The file is empty."


def test_yaml_aliases_are_not_spelled_out(tmp_path):
    picture(tmp_path / "a.jpg")
    write(tmp_path / "a.txt", "")
    levels = "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(20))
    write(tmp_path / "data.yaml", f"k0: &k0 [x]\n{levels}names: [a]\npath: *k20\ntrain: *k20")
    read = Read(tmp_path)
    assert (read.classes, read.said) == (["a"], "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("root", ["annotation", "annotations"])
def test_xml_never_pulls_in_another_file(tmp_path, root, encoding):
    private = write(tmp_path / "private.txt", "secret")
    picture(tmp_path / "set/a.jpg")
    text = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{private.as_uri()}">]><{root}>&e;</{root}>'
    write(tmp_path / "set/a.xml", text.encode(encoding))
    assert "EntitiesForbidden" in Read(tmp_path / "set").said


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_for(tmp_path):
    picture(tmp_path / "a.jpg")
    os.mkfifo(tmp_path / "a.txt")
    assert "not an ordinary file" in Read(tmp_path).said
