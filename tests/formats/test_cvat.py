import pytest

from tests.formats.files import Read, picture, write

BOX = [("cat", 10, 10, 30, 40)]
META = """<meta><job><subset>Validation</subset><labels>
<label><name>zebra</name><attributes><attribute><name>age</name></attribute></attributes></label>
<label><name>cat</name></label><label><name>nose</name><parent>cat</parent></label>
</labels></job></meta>"""


def box(more="", inside="", xbr=30):
    return f'<box label="cat" xtl="10.00" ytl="10" xbr="{xbr}" ybr="40" {more}>{inside}</box>'


def image(shapes, name="a.jpg", more=""):
    return f'<image id="0" name="{name}" width="100" height="50" {more}>{shapes}</image>'


def cvat(folder, *images, meta=META):
    text = f"<annotations><version>1.1</version>{meta}{''.join(images)}</annotations>"
    return write(folder / "annotations.xml", text)


def single(folder, shapes, **more):
    picture(folder / "images/a.jpg")
    cvat(folder, image(shapes, **more))
    return Read(folder)


@pytest.mark.parametrize(
    "shape",
    [
        box('rotation="0.0"'),
        '<box label="cat" xtl="5" ytl="15" xbr="35" ybr="35" rotation="90.00"/>',
        '<polygon label="cat" points="10,10;30,12;20,40"/>',
        '<ellipse label="cat" cx="20" cy="25" rx="15" ry="10" rotation="90"/>',
        '<mask label="cat" rle="0, 600" left="10" top="10" width="20" height="30"/>',
        '<cuboid label="cat" xtl1="10" ytl1="15" xbl1="10" ybl1="40" xtr1="25" ytr1="15" xbr1="25" '
        'ybr1="40" xtl2="15" ytl2="10" xbl2="15" ybl2="35" xtr2="30" ytr2="10" '
        'xbr2="30" ybr2="35"/>',
    ],
)
def test_shapes_give_their_enclosing_box(tmp_path, shape):
    read = single(tmp_path, shape)
    assert (read.format, read.boxes, read.said) == ("cvat", {"images/a.jpg": BOX}, "")
    assert (read.classes, read.splits) == (["zebra", "cat"], {"images/a.jpg": "val"})


@pytest.mark.parametrize("shapes", ["", '<points label="cat" points="1,2"/><tag label="cat"/>'])
def test_an_image_without_a_box_is_unlabeled_and_other_marks_are_counted(tmp_path, shapes):
    read = single(tmp_path, shapes)
    assert read.boxes == {}
    assert ("left out: 2" in read.said) == bool(shapes)


def test_only_untouched_automatic_shapes_are_a_models(tmp_path):
    score = '<attribute name="score">0.4</attribute>'
    shapes = [box(f'source="{source}"', score) for source in ("manual", "semi-auto", "auto")]
    read = single(tmp_path, "".join(shapes) + box('source="auto"') + box('source="file"'))
    assert [found.score for found in read.labels["images/a.jpg"]] == [None, None, 0.4, 1, None]


def test_a_projects_subsets_keep_namesakes_apart(tmp_path):
    subsets = {"Train": 20, "Test": 30, "default": 40, "batch 2": 50}
    for subset in subsets:
        picture(tmp_path / f"images/{subset}/a.jpg")
    file = cvat(tmp_path, *(image(box(xbr=x), more=f'subset="{s}"') for s, x in subsets.items()))
    read = Read(file)
    assert {name.split("/")[1]: boxes[0][3] for name, boxes in read.boxes.items()} == subsets
    assert (list(read.splits.values()), read.said) == (["test", "pool", None, None], "")
    assert Read(tmp_path / "images/Test").boxes == {"a.jpg": BOX}


def test_frames_are_found_without_a_suffix_and_other_names_reported(tmp_path):
    picture(tmp_path / "private.jpg")
    picture(tmp_path / "set/images/frame_000000.PNG")
    names = ("frame_000000", "gone.jpg", "../private.jpg")
    read = Read(cvat(tmp_path / "set", *(image(box(), name) for name in names), meta=""))
    assert (read.boxes, read.classes) == ({"images/frame_000000.PNG": BOX}, ["cat"])
    assert "“gone.jpg” is missing" in read.said
    assert "outside the data set" in read.said


@pytest.mark.parametrize(
    ("shapes", "cause"),
    [
        (box(xbr="3,5"), "a.jpg: '3,5' is not a number"),
        ('<box label="cat" xtl="1"/>', "has no 'ytl'"),
        ('<polygon points="1,1;5,5;1,5"/>', "no class"),
        ("\n<box>", "annotations.xml:5: This is not valid XML"),
        ("</image><track/><image>", "CVAT for video"),
    ],
)
def test_a_bad_shape_is_named_and_its_image_gets_no_labels(tmp_path, shapes, cause):
    read = single(tmp_path, box() + shapes)
    assert read.boxes == {}
    assert cause in read.said
