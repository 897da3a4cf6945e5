import stat
import struct
import unicodedata
import zipfile
import zlib

import pytest

from tests.formats.files import write
from vilod.core.errors import VilodError
from vilod.formats import archive
from vilod.formats.archive import unpack


@pytest.fixture
def pack(tmp_path):
    def pack(*members, content="content", method=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(tmp_path / "set.zip", "w", method) as file:
            for member in members:
                file.writestr(member, content)
        return tmp_path / "set.zip"

    return pack


def files(folder):
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def patch(path, old, new):
    return write(path, path.read_bytes().replace(old, new))


def test_files_arrive_without_what_systems_add(pack, tmp_path):
    junk = ["/", "set/", "__MACOSX/set/._a.jpg", "set/.DS_Store", "set/.vilod-export"]
    zipped = pack("set/a.jpg", "set\\labels\\a.txt", "./b #%.jpg", "/rooted.jpg", *junk)
    assert unpack(zipped, tmp_path / "new/out") == []
    expected = ["b #%.jpg", "rooted.jpg", "set/a.jpg", "set/labels/a.txt"]
    assert files(tmp_path / "new/out") == expected
    assert (tmp_path / "new/out/set/a.jpg").read_text() == "content"


@pytest.mark.parametrize(
    ("raw", "field", "name", "notes"),
    [
        (unicodedata.normalize("NFD", "café 한").encode(), False, "café 한", 0),
        ("café".encode("cp437"), False, "café", 1),
        ("斑马".encode("gbk"), True, "斑马", 0),
    ],
)
def test_names_without_the_utf8_flag(pack, tmp_path, raw, field, name, notes):
    info = zipfile.ZipInfo("Q" * len(raw))
    if field:
        head = struct.pack("<HHBI", 0x7075, 5 + len(name.encode()), 1, zlib.crc32(raw))
        info.extra = head + name.encode()
    said = unpack(patch(pack(info), b"Q" * len(raw), raw), tmp_path / "out")
    assert (files(tmp_path / "out"), len(said)) == ([name], notes)


@pytest.mark.parametrize("name", ["../x.jpg", "a/../../x.jpg", "..\\x.jpg", "C:\\x.jpg", "a/C:x"])
def test_nothing_is_written_outside(pack, tmp_path, name):
    with pytest.raises(VilodError, match="outside its folder"):
        unpack(pack("a.jpg", name), tmp_path / "out")
    assert files(tmp_path) == ["set.zip"]


def test_links_are_left_out(pack, tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    [note] = unpack(pack(link, "link/a.jpg", content=".."), tmp_path / "out")
    assert "Links" in note
    assert files(tmp_path) == ["out/link/a.jpg", "set.zip"]


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        ({"MAX_MEMBERS": 1}, "limit of 1 files"),
        ({"MAX_UNPACKED_BYTES": 10}, "and the limit is"),
        ({"GB": 1000}, "200 times"),
        ({"MAX_DEPTH": 1}, "nested deeper"),
    ],
)
def test_a_zip_past_a_limit_is_refused_before_any_work(pack, tmp_path, monkeypatch, limits, cause):
    for name, value in limits.items():
        monkeypatch.setattr(archive, name, value)
    with pytest.raises(VilodError, match=cause):
        unpack(pack("a", "b/c", content=bytes(10**6)), tmp_path / "out", pytest.fail)


def test_the_stated_count_is_enough_to_refuse(pack, tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 1)
    zipped = pack("a", "b", "c")
    monkeypatch.setattr(archive, "MAX_MEMBERS", 2)
    monkeypatch.setattr(archive, "ZipFile", pytest.fail)
    with pytest.raises(VilodError, match="limit of 2 files"):
        unpack(zipped, tmp_path / "out")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-30], "cut short"),
        (lambda data: data.replace(b"b.jpgcontent", b"b.jpgCONTENT"), "damaged"),
        (lambda data: data.replace(b"PK\1\2\x14\3\x14\0\0", b"PK\1\2\x14\3\x14\0\1"), "password"),
    ],
)
def test_a_bad_zip_leaves_nothing_behind(pack, tmp_path, spoil, cause):
    zipped = pack("a.jpg", "b.jpg", method=zipfile.ZIP_STORED)
    with pytest.raises(VilodError, match=cause):
        unpack(write(zipped, spoil(zipped.read_bytes())), tmp_path / "out")
    assert list(tmp_path.iterdir()) == [zipped]


def test_a_folder_with_files_is_not_written_to(pack, tmp_path):
    write(tmp_path / "out/a.jpg", "mine")
    with pytest.raises(VilodError, match="not empty"):
        unpack(pack("a.jpg"), tmp_path / "out")
    assert (tmp_path / "out/a.jpg").read_text() == "mine"
