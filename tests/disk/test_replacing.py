import os

import pytest

from vilod.disk.replacing import replacing


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "model"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as partial:
        partial.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="only POSIX syncs folders")
def test_a_durable_file_is_synced_with_the_folders_that_lead_to_it(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    path = tmp_path / "new" / "model"
    with replacing(path) as partial:
        partial.write_text("whole")
    assert synced == [entry.stat().st_ino for entry in (path, path.parent, tmp_path)]
