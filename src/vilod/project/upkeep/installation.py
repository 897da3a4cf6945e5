"""Checks of this machine's vilod, whatever the project."""

import platform
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from vilod.project.upkeep.records import Result, fine

PAGE = Path(__file__).parents[2] / "server" / "static" / "index.html"
REINSTALL = "In vilod's folder, run scripts/setup, or: pip install ."
# In a process of its own: the server must not load these, and a broken one may crash.
PROBE = (
    "import os; os.environ['ORT_DISABLE_TELEMETRY'] = '1'; import onnxruntime, torch; "
    "from vilod.models.runtime import device; print(device())"
)
PROBE_SECONDS = 120


def packages() -> Iterator[Result]:
    needs = [Requirement(line) for line in metadata.requires("vilod") or ()]
    wrong = [need for need in needs if not need.marker and not _is_met(need)]
    for need in wrong:
        yield "problem", f"It needs {need}, and has {_version(need) or 'none'}.", REINSTALL
    if not PAGE.is_file():
        yield "problem", "The page is not built.", REINSTALL
    elif not wrong:
        extras = [
            extra
            for extra in metadata.metadata("vilod").get_all("Provides-Extra", [])
            if all(_is_met(n) for n in needs if n.marker and n.marker.evaluate({"extra": extra}))
        ]
        yield fine(
            f"vilod {metadata.version('vilod')} on Python {platform.python_version()}. "
            f"Extras: {', '.join(extras) or 'none'}."
        )


def runtimes() -> Iterator[Result]:
    try:
        yield fine(f"The models run on: {_device()}.")
    except subprocess.TimeoutExpired:
        yield "problem", f"PyTorch did not start in {PROBE_SECONDS} s.", "Check the GPU's driver."
    except subprocess.CalledProcessError as error:
        cause = (error.stderr.strip() or f"exit status {error.returncode}").splitlines()[-1]
        advice = "Check VILOD_DEVICE, or install PyTorch again as pytorch.org describes."
        yield "problem", f"The models can't run: {cause.split('Error: ', 1)[-1]}", advice


@cache  # It takes seconds. A failure is not remembered.
def _device() -> str:
    command = [sys.executable, "-P", "-c", PROBE]
    found = subprocess.check_output(
        command, stderr=subprocess.PIPE, text=True, timeout=PROBE_SECONDS
    )
    return found.split()[-1]


def _is_met(need: Requirement) -> bool:
    version = _version(need)
    return version is not None and need.specifier.contains(version, prereleases=True)


def _version(need: Requirement) -> str | None:
    try:
        return metadata.version(need.name)
    except metadata.PackageNotFoundError:
        return None
