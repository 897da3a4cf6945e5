import json

from tests.media.clips import scene, write_video


def test_a_video_is_added_split_and_found_again(vilod, tmp_path):
    write_video(tmp_path / "in" / "a.mp4", [scene(n) for n in range(20)], rate=1)
    scene(0).save(tmp_path / "copy.jpg")
    assert "10 new images" in vilod("add", "in", "--every", 2).stdout
    vilod("add", "copy.jpg", "--split", "test")
    assert "With a copy in another split: 1 test image." in vilod("duplicates").stdout
    assert json.loads(vilod("duplicates", "--fix-leaks", "--json").stdout)["leaked"]["test"] == 0
    split = json.loads(vilod("split", "--val", 0, "--test", 0.3, "--json").stdout)
    assert 0 < split["moved"] == split["sizes"]["test"]["images"]

    (tmp_path / "in").rename(tmp_path / "moved")
    assert "Problem" not in vilod("status").stdout  # It looks at no file.
    assert "a.mp4: The file is missing." in vilod("check").stdout
    assert "Problem  1 file" in vilod("status").stdout
    assert vilod("relink", "moved").stdout.startswith("Found 1 file; 0 still")
    assert json.loads(vilod("check", "--json").stdout) == []
