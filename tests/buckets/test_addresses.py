"""URLs and keys, without any server."""

import os
import pickle
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vilod import VilodError
from vilod.core.fence import Fence
from vilod.media.objects import ObjectPath, located

PARTS = st.sampled_from(["", ".", "..", "%2F", "a b", "?versionId=1", "#", "::"]) | st.text(
    st.characters(exclude_characters="\0/", codec="utf-8"), max_size=4
)
KEYS = st.lists(PARTS, max_size=4).map(lambda parts: "/".join([*parts, "x.jpg"]))


@given(KEYS)
def test_a_key_stays_the_same_text(key):
    path = ObjectPath.of("photos", key)
    assert (path.bucket, path.key, str(path)) == ("photos", key, f"s3://photos/{key}")
    assert path.relative_to(located("s3://photos")).as_posix() == key
    twins = [
        ObjectPath.stored(path.as_uri()),
        located(str(path)),
        pickle.loads(pickle.dumps(path)),
        path.parent / "x.jpg",
        path.normalised(),
    ]
    assert [(twin, twin.key) for twin in twins] == [(path, key)] * len(twins)


@pytest.mark.parametrize("text", ["s3://photos/a/", "S3://photos/a", str(Path("s3://photos/a"))])
def test_the_ways_to_write_a_prefix(text):
    assert str(located(text)) == "s3://photos/a"


@pytest.mark.parametrize(
    "url",
    [
        "s3://AKIA:hunter2@photos/a",
        "s3://AKIA:hun/hunter2@photos/a",
        "s3://hunter2@photos",
        "s3://photos/a.jpg?X-Amz-Algorithm=AWS4&X-Amz-Signature=hunter2",
        "s3://photos/a.jpg?AWSAccessKeyId=hunter2",
        "s3://photos?secret=hunter2",
        "s3://photos/a?aws_secret_access_key=hunter2",
        "https://ann:hunter2@127.0.0.1/photos",
        "gs://photos/hunter2",
        "file:///hunter2",
        "simplecache::s3://photos/hunter2",
        "zip://hunter2::s3://photos/a.zip",
        "s3://",
        "s3://photos/" + "hunter2" * 200,
    ],
)
def test_secrets_and_other_protocols_are_refused_without_being_repeated(empty_project, url):
    for use in (empty_project.add, empty_project.relink):
        with pytest.raises(VilodError, match=r"s3://bucket/prefix|A key is") as caught:
            use(url)
        assert "hunter2" not in str(caught.value)
    assert not empty_project.imports.all()


def test_nothing_is_written_to_a_bucket_or_to_a_folder_of_its_name(small_project, monkeypatch):
    monkeypatch.chdir(small_project.folder)
    for out in ("s3://photos/out", Path("s3://photos/out")):
        for write in (small_project.backup, lambda out: small_project.export("coco", out)):
            with pytest.raises(VilodError, match="never written"):
                write(out)
    path = located("s3://photos/a.jpg")
    for write in (lambda: path.write_bytes(b"x"), path.unlink, path.mkdir, lambda: os.fspath(path)):
        with pytest.raises(VilodError, match="never written"):
            write()
    assert not Path("s3:").exists()


@pytest.mark.parametrize(
    ("url", "held"),
    [
        ("s3://photos/team", True),
        ("s3://photos/team/a/b.jpg", True),
        ("s3://photos/team-b", False),
        ("s3://photos/team/../private", False),
        ("s3://photos", False),
        ("s3://photos2/team", False),
        ("/photos/team", False),
    ],
)
def test_a_fence_holds_what_lies_below_its_prefixes(url, held):
    assert Fence((located("s3://photos/team"), Path("/data"))).holds(located(url)) == held


def test_without_the_extra_the_message_names_it(empty_project, monkeypatch):
    monkeypatch.setitem(sys.modules, "s3fs", None)
    monkeypatch.setenv("AWS_DEFAULT_REGION", "not-connected-yet")
    with pytest.raises(VilodError, match=r"pip install '\.\[s3\]'"):
        empty_project.add("s3://photos/a")
