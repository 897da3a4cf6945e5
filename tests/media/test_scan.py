import pytest

from tests.formats.files import picture, write
from vilod.core.errors import VilodError
from vilod.media.sample import generate_sample
from vilod.media.scan import EXPORT_MANIFEST, find_images, probe_all


def names(folder):
    return [path.relative_to(folder).as_posix() for path in find_images(folder)]


def test_images_are_found_in_order_and_junk_is_not(tmp_path):
    wanted = ["a/001.JPG", "a.b #%.jpeg", "b/001.webp", "c.heic", "é 한.tif"]
    junk = [".DS_Store", "._c.jpg", "__MACOSX/x.jpg", "Thumbs.db", ".git/x.png", "notes.txt"]
    ours = ["project/vilod.db", "project/x.jpg", f"out/{EXPORT_MANIFEST}", "out/train/x.jpg"]
    for name in wanted + junk + ours:
        write(tmp_path / name, "")
    assert names(tmp_path) == wanted
    assert names(tmp_path / "out") == ["train/x.jpg"]


def test_links_are_followed_but_not_in_circles(tmp_path):
    write(tmp_path / "elsewhere/x.jpg", "")
    write(tmp_path / "beside/no.jpg", "")
    write(tmp_path / "photos/y.jpg", "")
    (tmp_path / "photos/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "photos")
    (tmp_path / "photos/up").symlink_to(tmp_path)
    (tmp_path / "photos/self").symlink_to("self")
    assert names(tmp_path / "photos") == ["more/x.jpg", "y.jpg"]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(VilodError, match="gone is not a folder"):
        find_images(tmp_path / "gone")


def test_bad_files_are_set_apart_with_the_reason(tmp_path):
    paths = [
        picture(tmp_path / "a.jpg"),
        write(tmp_path / "b.jpg", ""),
        picture(tmp_path / "c.png"),
    ]
    steps = []
    good, bad = probe_all(paths, lambda _, done, total: steps.append((done, total)))
    assert [file.path for file in good] == paths[::2]
    assert bad == [(paths[1], "The file is empty.")]
    assert steps[-1] == (3, 3)


def test_the_sample_is_unlabelled_varied_and_repeatable(tmp_path):
    def digests(name, seed):
        generate_sample(tmp_path / name, count=5, seed=seed)
        good, bad = probe_all(sorted((tmp_path / name).iterdir()))
        assert not bad
        return {file.digest for file in good}

    first = digests("a", 0)
    assert len(first) == 5
    assert digests("b", 0) == first
    assert not digests("c", 1) & first
