import shutil
import zipfile
from pathlib import Path

import pytest

from tests.formats.files import picture, write
from tests.support import box
from vilod import Project, VilodError
from vilod.project.records import Edit


@pytest.fixture
def project(small_project, tmp_path):
    """Three outside images, one from a zip, a label, and the files of a served project."""
    picture(tmp_path / "sent/e\u0301 #1.jpg")
    small_project.add(shutil.make_archive(tmp_path / "sent", "zip", tmp_path / "sent"))
    small_project.labels.save(1, Edit(boxes=[box()]))
    small_project.background.submit("embed")
    for name in ("models/1.safetensors", "token", "exports/old/a.txt"):
        write(small_project.folder / name, name)
    return small_project


def content(project):
    return [
        (card.name, card.state, card.boxes, Path(card.path).read_bytes())
        for card in project.labels.cards()
    ]


def test_a_backup_holds_one_moment_of_a_project_in_use(project, tmp_path):
    def keep_labeling(step, done, total):
        if step == "Packing":
            project.labels.save(2, Edit(boxes=[box(x1=done)]))

    before = content(project)
    report = project.reporting(keep_labeling).backup(tmp_path / "backup.zip")
    assert (report.outside, report.missing) == (3, [])
    shutil.rmtree(project.folder / "uploads")
    with Project.restore(report.file, tmp_path / "restored") as restored:
        assert content(restored) == before
        assert restored.status().jobs == []
        assert restored.labels.undo(1).state == "unlabeled"
    assert (tmp_path / "restored/models/1.safetensors").read_text() == "models/1.safetensors"
    assert not {"token", "exports"} & {path.name for path in (tmp_path / "restored").iterdir()}


def test_with_its_images_a_backup_needs_nothing_else(project, tmp_path):
    before = content(project)
    assert project.backup(tmp_path / "backup.zip", images=True).outside == 0
    (tmp_path / "pictures").rename(tmp_path / "away")
    with Project.restore(tmp_path / "backup.zip", tmp_path / "restored") as restored:
        assert content(restored) == before
        assert restored.add(tmp_path / "away").added == 0
    assert len(project.backup(tmp_path / "backup.zip", images=True).missing) == 3


def test_backups_in_the_project_are_not_packed_again(project):
    first, second = (project.backup(project.folder / name) for name in ("a.zip", "b.zip"))
    with zipfile.ZipFile(first.file) as a, zipfile.ZipFile(second.file) as b:
        assert a.namelist() == b.namelist()


def test_nothing_of_anybody_elses_is_written_over(project, tmp_path):
    with pytest.raises(VilodError, match="is not a vilod backup"):
        project.backup(tmp_path / "sent.zip")
    project.backup(tmp_path / "backup.zip")
    with pytest.raises(VilodError, match="is not a vilod export"):
        project.export("coco", tmp_path / "backup.zip")
    with pytest.raises(VilodError, match="is not empty"):
        Project.restore(tmp_path / "backup.zip", project.folder)
    with pytest.raises(VilodError, match="vilod restore"):
        project.add(tmp_path / "backup.zip")


@pytest.mark.parametrize("harm", ["cut", "flipped", "foreign", "missing"])
def test_a_bad_backup_restores_nothing(project, tmp_path, harm):
    data = Path(project.backup(tmp_path / "good.zip").file).read_bytes()
    bad = {
        "cut": data[:-99],
        "flipped": data[:200] + bytes(20) + data[220:],
        "foreign": (tmp_path / "sent.zip").read_bytes(),
    }
    if harm in bad:
        write(tmp_path / "bad.zip", bad[harm])
    with pytest.raises(VilodError, match=r"bad\.zip"):
        Project.restore(tmp_path / "bad.zip", tmp_path / "restored")
    assert not (tmp_path / "restored").exists()


def test_a_name_in_a_backup_stays_in_the_project(project, tmp_path):
    with zipfile.ZipFile(project.backup(tmp_path / "backup.zip").file, "a") as archive:
        archive.writestr("../../escaped", "")
    Project.restore(tmp_path / "backup.zip", tmp_path / "restored").close()
    assert list(tmp_path.rglob("escaped")) == [tmp_path / "restored/escaped"]
