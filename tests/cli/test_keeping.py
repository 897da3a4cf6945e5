import json
import shutil

from tests.formats.files import picture, write
from vilod import Team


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


def test_a_team_moves_to_postgres_with_its_projects(vilod, sqlite, postgres_server, tmp_path):
    with Team(tmp_path / "vilod-server") as team:
        team.accounts.create("ann", "a long way to the top")
        team.projects.open(team.projects.create("Zoo", owner="ann")).classes.add("cat")
    there = {"VILOD_DATABASE_URL": postgres_server.url}
    zoo = ("--project", "vilod-server/projects/zoo")

    assert vilod("team", "move", **there).stdout.count("found each equal") == 2
    assert "already" in vilod("move", *zoo, **there).stdout
    assert vilod("team", "members", "zoo", **there).stdout == "ann: owner\n"
