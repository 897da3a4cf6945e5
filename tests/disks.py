"""A small real file system, to be filled."""

import shutil
import subprocess
from contextlib import contextmanager, suppress

import pytest


class Disk:
    def __init__(self, folder):
        self.folder, self._ballast = folder, folder / "ballast"

    def fill(self, but=0):
        """Leaves so many bytes free."""
        with suppress(OSError), self._ballast.open("ab", buffering=0) as file:
            file.write(bytes(shutil.disk_usage(self.folder).free - but))

    def free(self):
        self._ballast.unlink()


@contextmanager
def mounted(folder):
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a file system")
    try:
        yield Disk(folder)
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)
