import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.files import Read, picture, write
from vilod.formats.csv_cells import guarded, unguarded
from vilod.formats.csv_table import Csv
from vilod.formats.records import Exported, Label

BOX = [("cat", 10.5, 10, 30.5, 40)]
HEADER = "filename,class,xmin,ymin,xmax,ymax\n"
ROW = "a.jpg,cat,10.5,10,30.5,40\n"


def single(folder, text):
    picture(folder / "a.jpg")
    write(folder / "boxes.csv", text)
    return Read(folder)


@pytest.mark.parametrize(
    "text",
    [
        "filename,width,height,class,xmin,ymin,xmax,ymax\na.jpg,100,50,cat,10.5,10,30.5,40",
        "label_name,bbox_x,bbox_y,bbox_width,bbox_height,image_name\ncat,10.5,10,20,30,a.jpg",
        ",image_id,x,y,w,h,width,height,class_id,label\n0,a,10.5,10,20,30,100,50,3,cat",
        "Name, Label, Left (px), Top (px), Width, Height\nC:\\x\\a.jpg, cat, 10.5, 10, 20, 30",
        "path\tname\tx_center\ty_center\tw\th\na.jpg\tcat\t20,5\t25\t20\t30",
        "\ufeffsep=;\r\nFile;Class;X1;Y1;X2;Y2;\r\n;;;;;;\r\na.jpg;cat;10,500;10;30,500;40;\r\n",
        f'Boxes of May,,,,,\n\n{HEADER}{HEADER}"a.jpg","cat","10,5","10","30,5","40"\n,,,,,',
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    read = single(tmp_path, text)
    assert (read.format, read.boxes, read.said) == ("csv", {"a.jpg": BOX}, "")


@pytest.mark.parametrize("cell", ["1,300.5", "1.300,5", "1\xa0300,5"])
def test_grouped_digits_below_a_row_of_units(tmp_path, cell):
    read = single(tmp_path, f'{HEADER},,px,px,px,px\na.jpg,cat,1,2,"{cell}",4')
    assert (read.boxes, read.said) == ({"a.jpg": [("cat", 1, 2, 100, 4)]}, "")


def test_fractions_are_read_as_such_and_reported(tmp_path):
    read = single(tmp_path, "ImageID,LabelName,XMin,XMax,YMin,YMax\na,cat,0.105,0.305,0.2,0.8")
    assert read.boxes == {"a.jpg": BOX}
    assert "read as fractions" in read.said


def test_a_row_without_a_box_is_unlabeled(tmp_path):
    read = single(tmp_path, f"{HEADER}a.jpg")
    assert (read.format, read.boxes, read.said) == ("csv", {}, "")


def test_a_table_for_each_split(tmp_path):
    for split, name in (("train", "b"), ("test", "a")):
        picture(tmp_path / split / "a.jpg")
        write(tmp_path / f"{split}_labels.csv", HEADER + ROW.replace("cat", name))
    read = Read(tmp_path)
    assert [(read.splits[key], boxes[0][0]) for key, boxes in read.boxes.items()] == [
        ("test", "a"),
        ("pool", "b"),
    ]
    assert (read.classes, read.said) == (["a", "b"], "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + ROW + "a.jpg,cat,1,2,3,n/a", ":3: 'n/a' is not a number"),
        (HEADER + ROW + "a.jpg,cat,10,5,10,30,5,40", ":3: The row has more cells"),
        (HEADER + ROW + 'a.jpg,cat,1,2,"1,234",4', ":3: “1,234” is ambiguous"),
        (HEADER + ROW + ",cat,1,2,3,4", ":3: A box has no image"),
        (HEADER + ROW + "a.jpg,,1,2,3,4", ":3: A box has no class"),
        (HEADER + 'a.jpg,"cat,1,2,3,4\n' + ROW, ":2: A quotation mark is not closed"),
        (HEADER.replace("class", "kind of") + ROW, "No column names the class"),
        (ROW, "Add a header"),
        ((HEADER + ROW.replace("cat", "é")).encode("cp1252"), ":2: The file is not UTF-8"),
        ((HEADER + ROW).encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_bad_row_is_named_and_its_image_gets_no_labels(tmp_path, text, cause):
    read = single(tmp_path, text)
    assert read.boxes == {}
    assert cause in read.said


def test_a_table_about_something_else_is_passed_over(tmp_path):
    read = single(tmp_path, "filename,width,height,camera\na.jpg,100,50,3")
    assert (read.format, read.said) == ("images", "")


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    risky, plain = ["=1+1", "+a", "-1", "@a", "007", "1e3", "1/2", "TRUE"], ["12", "it's", "3d"]
    boxes = [Label(name, 1, 1, 9, 9) for name in risky + plain]
    Csv().write(tmp_path, risky + plain, [Exported("=a.jpg", 9, 9, "pool", boxes)])
    with (tmp_path / "annotations.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["class"] for row in rows] == [f"'{name}" for name in risky] + plain
    assert rows[0]["filename"] == "images/train/=a.jpg"


@given(st.text("'=-01.ea"))
def test_guarding_is_undone_exactly(text):
    assert unguarded(guarded(text)) == text


@pytest.mark.parametrize(("columns", "is_told"), [("x,y", True), ("left,top", False)])
def test_fractions_that_may_be_centres_are_told(tmp_path, columns, is_told):
    read = single(tmp_path, f"image,class,{columns},w,h\na.jpg,cat,0.105,0.2,0.2,0.6")
    assert (read.boxes, "x_center" in read.said) == ({"a.jpg": BOX}, is_told)
