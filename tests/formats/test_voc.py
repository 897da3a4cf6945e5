import pytest

from tests.formats.files import Read, picture, write

BOX = [("cat", 10, 10, 30, 40)]


def corners(xmin=11, ymin=11, xmax=30, ymax=40):
    tags = {"xmin": xmin, "ymin": ymin, "xmax": xmax, "ymax": ymax}
    return (
        "<bndbox>" + "".join(f"<{tag}>{value}</{tag}>" for tag, value in tags.items()) + "</bndbox>"
    )


def xml(*shapes, size=(100, 50), name="cat"):
    objects = "".join(f"<object><name>{name}</name>{shape}</object>" for shape in shapes)
    size = f"<size><width>{size[0]}</width><height>{size[1]}</height></size>"
    return f"<annotation><filename>wrong.jpg</filename>{size}{objects}</annotation>"


def single(folder, content):
    picture(folder / "a.jpg")
    write(folder / "a.xml", content)
    return Read(folder)


@pytest.mark.parametrize(
    "shape",
    [
        corners(),
        corners("11.0", " 1.1e1\n", "30.00", 40),
        corners(30, 40, 11, 11),
        f"<part><name>head</name>{corners(1, 1, 5, 5)}</part>{corners()}",
        "<robndbox><cx>20</cx><cy>25</cy><w>30</w><h>20</h><angle>1.5707963</angle></robndbox>",
        "<polygon><x1>10</x1><y1>10</y1><x2>30</x2><y2>12</y2><x3>20</x3><y3>40</y3></polygon>",
    ],
)
def test_an_object_gives_its_own_box(tmp_path, shape):
    read = single(tmp_path, xml(shape))
    assert (read.format, read.boxes, read.said) == ("voc", {"a.jpg": BOX}, "")


def test_a_namespace_a_confidence_and_utf16(tmp_path):
    text = xml(corners() + "<difficult>1</difficult><score>0.5</score>")
    read = single(tmp_path, text.replace("<annotation>", '<annotation xmlns="a">').encode("utf-16"))
    [box] = read.labels["a.jpg"]
    assert (read.boxes, box.difficult, box.score) == ({"a.jpg": BOX}, True, 0.5)


def test_corners_start_at_one_and_a_click_is_no_box(tmp_path):
    read = single(tmp_path, xml(corners(1, 1, 100, 50), corners(7, 7, 7, 7)))
    assert read.boxes == {"a.jpg": [("cat", 0, 0, 100, 50)]}
    assert "no area" in read.said


@pytest.mark.parametrize(("size", "said"), [((0, 0), False), (("", ""), False), ((20, 20), True)])
def test_the_real_size_goes_before_the_stated_one(tmp_path, size, said):
    read = single(tmp_path, xml(corners(), size=size))
    assert read.boxes == {"a.jpg": BOX}
    assert ("is 100 × 50, not 20 × 20" in read.said) == said


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (xml(corners(), name="a & b"), "a.xml:1: This is not valid XML"),
        (xml(corners(), name=""), "no <name>"),
        (xml(corners(xmax="")), "no <xmax>"),
        (xml(corners(xmax="30,5")), "'30,5' is not a number"),
        (xml(""), "no <bndbox>"),
        ('<!DOCTYPE a [<!ENTITY e "cat">]>' + xml(corners(), name="&e;"), "not valid XML"),
    ],
)
def test_a_bad_file_is_named_and_its_image_gets_no_labels(tmp_path, content, cause):
    read = single(tmp_path, content)
    assert read.boxes == {}
    assert cause in read.said


@pytest.mark.parametrize("source", ["", "set", "set/JPEGImages"])
def test_splits_come_from_image_sets(tmp_path, source):
    for stem in ("a 1", "b", "c", "d"):
        picture(tmp_path / f"set/JPEGImages/{stem}.jpg")
        write(tmp_path / f"set/Annotations/{stem}.xml", xml(corners()))
    lists = {
        "train": "a 1\r\n",
        "val": "b",
        "test": "c.jpg",
        "trainval": "a 1\nb\nd",
        "cat_val": "d 1",
    }
    for name, text in lists.items():
        write(tmp_path / f"set/ImageSets/Main/{name}.txt", text)
    read = Read(tmp_path / source)
    assert list(read.splits.values()) == ["pool", "val", "test", "pool"]
    assert (list(read.boxes.values()), read.said) == ([BOX] * 4, "")
