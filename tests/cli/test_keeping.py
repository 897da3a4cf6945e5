import json
import shutil

from tests.formats.files import picture, write


def test_a_zip_is_tried_added_backed_up_undone_and_restored(vilod, tmp_path):
    picture(tmp_path / "set/a.jpg")
    write(tmp_path / "set/a.txt", "0 0.5 0.5 0.2 0.2")
    write(tmp_path / "set/cut.jpg", "")
    shutil.make_archive(tmp_path / "set", "zip", tmp_path / "set")

    assert "There is no project" in vilod("backup").stderr
    tried = vilod("add", "set.zip", "--dry-run").stdout
    assert f"Left out:\n    {tmp_path}/set.zip/cut.jpg: The file is empty." in tried
    assert "Nothing has changed" in tried
    assert json.loads(vilod("add", "set.zip", "--json").stdout)[0]["id"] == 1
    assert vilod("backup", "--out", "safe.zip").returncode == 0
    assert "Removed 1 image" in vilod("imports", "--undo", 1).stdout
    assert "1 new image, labels for 1 (undone)" in vilod("imports").stdout
    restored = vilod("restore", "safe.zip", "--project", "again", "--json")
    assert json.loads(restored.stdout)["boxes"] == 1
