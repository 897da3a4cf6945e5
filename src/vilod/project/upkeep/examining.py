"""Checks of an open project and its cache."""

import hashlib
import os
import random
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sqlalchemy import func, select

from vilod.core import seal
from vilod.core.progress import Progress
from vilod.disk.leftovers import remove
from vilod.models.hub import FILES, downloaded
from vilod.project.data.whereabouts import holds
from vilod.project.project import Project
from vilod.project.records import Status
from vilod.project.serving.endpoint import read_endpoint
from vilod.project.upkeep import sweeping
from vilod.project.upkeep.records import FIX, Result, fine
from vilod.store.database import Database
from vilod.store.schema import ImageRow

SECONDS = 1.5
"""For each check that grows with the project, unless it is to be thorough."""
SAMPLE = 200
LOW_BYTES, FULL_BYTES = 1_000_000_000, 10_000_000
RESTORE = "Keep a copy of the folder, then restore the latest backup: `vilod restore`."
NETWORK_DISKS = ("nfs", "cifs", "smb", "fuse.sshfs", "9p")


@dataclass
class Examination:
    project: Project
    thorough: bool
    fix: bool
    progress: Progress

    def database(self) -> Iterator[Result]:
        return database(self.project.workspace.db, self.thorough, self.progress, RESTORE)

    def disk(self) -> Iterator[Result]:
        folder = self.project.folder
        free = shutil.disk_usage(folder).free
        found, advice = f"{free / 1e9:,.2f} GB are free for {folder}.", "Free some space."
        if not os.access(folder, os.W_OK):
            yield "problem", f"{folder} can't be written to.", "Check its owner and its disk."
        elif free < LOW_BYTES:
            yield "problem" if free < FULL_BYTES else "warning", found, advice
        else:
            yield fine(found)
        if not self.project.workspace.db.signpost and _disk_type(folder).startswith(NETWORK_DISKS):
            advice = "Move it to a local disk, or its tables to PostgreSQL."
            yield "warning", "It is a network disk, on which SQLite can lose edits.", advice

    def sources(self) -> Iterator[Result]:
        if self.thorough:
            lost, looked = len(self.project.health.check_files()), self._status.images
        else:
            path = self.project.workspace.path
            rows = self._in_time(row for row in self._sample if not row.problem)
            there = [holds(path(row.uri), row) for row in rows]
            lost, looked = self._status.unreadable + there.count(False), len(there)
        if lost:
            advice = "Their labels are kept. `vilod check` lists them; `vilod relink` finds them."
            yield "problem", f"Changed or gone: at least {lost:,}.", advice
        else:
            yield fine(f"Looked at, and in their place: {looked:,}.")

    def versions(self) -> Iterator[Result]:
        versions, model = self.project.versions, self._status.model
        needed = {model and model.version, read_endpoint(self.project.workspace)[0]} - {None}
        kept = (version.version for version in versions.all() if not version.thinned)
        every = sorted(kept, key=lambda number: (number not in needed, -number))
        sound = {number: bool(versions.arrays(number)) for number in self._in_time(every)}
        for number in (number for number, is_sound in sound.items() if not is_sound):
            found = f"The file of version {number} is damaged or gone."
            if number in needed:
                yield "problem", found, "Train again, or use another version: `vilod models`."
            else:
                yield "warning", found, "It is not in use. A backup may hold it."
        if all(sound.values()):
            yield fine(f"Read, and sound: {len(sound):,}." if sound else "None is trained yet.")

    def frozen(self) -> Iterator[Result]:
        settings = self.project.settings()
        for model in (settings.embedder, settings.proposer):
            files = [downloaded(model, name) for name in FILES]
            if damaged := [file for file in files if file and self.thorough and _differs(file)]:
                advice = "Delete that file. It is then downloaded again."
                yield "problem", f"{damaged[0].resolve()} is damaged.", advice
            elif all(files):
                yield fine(f"{model} is on this machine.")
            elif Path(model).is_absolute():
                advice = "Put it back, or name another with `vilod config`."
                yield "problem", f"The folder {model} lacks one of {', '.join(FILES)}.", advice
            else:
                advice = "The first indexing downloads it, and needs the internet for that."
                yield "warning", f"{model} is not downloaded yet.", advice

    def cache(self) -> Iterator[Result]:
        cache = self.project.workspace.cache
        cache.require_room()
        files: Iterable[Path] = (p for p in cache.folder.glob("features/*/*/*") if p.is_file())
        if not self.thorough:
            kinds = cache.kinds("")
            paths = (cache.path(kind, row.digest) for row in self._sample for kind in kinds)
            files = self._in_time(filter(Path.is_file, paths))
        read, damaged = 0, []
        for group in (cache.folder.glob("models/*.onnx"), files):
            for file in group:
                self.progress("Checking the cache", read := read + 1, 0)
                damaged += [file] * _is_broken(file)
        if damaged and not self.fix:
            found = f"Damaged files: {len(damaged):,}, such as {damaged[0]}"
            yield "warning", found, f"Each is made again when it is needed. {FIX}"
            return
        for file in damaged:
            remove(file)
        removed = f" Removed as damaged: {len(damaged):,}." * bool(damaged)
        yield fine(f"Sound files read in {cache.folder}: {read - len(damaged):,}.{removed}")

    def work(self) -> Iterator[Result]:
        if self.fix:
            sweeping.sweep(self.project.workspace)
        found: list[Result] = [
            ("problem", f"The job “{job.kind}” failed: {job.error}", "Press Retry in the page.")
            for job in self._status.jobs
            if job.state == "failed"
        ]
        found += [
            ("warning", f"Adding {past.source} has not finished.", "Unless it runs, add it again.")
            for past in self.project.imports.all()
            if not (past.finished or past.undone)
        ]
        found += [
            ("warning", f"The class “{name}” is partly deleted.", "Delete or restore it again.")
            for name in self.project.classes.unfinished().values()
        ]
        if waiting := self.project.learners.interrupted():
            stopped = f"A training stopped at step {waiting.step:,} of {waiting.steps:,}."
            found.append(("warning", stopped, "`vilod train --resume` goes on with it."))
        if left := list(sweeping.leftovers(self.project.workspace)):
            leftovers = f"Files that a killed process left: {len(left):,}, such as {left[0]}"
            found.append(("warning", leftovers, FIX))
        yield from found or [fine("Nothing has failed, and nothing is left over.")]

    @cached_property
    def _status(self) -> Status:
        return self.project.status()

    @cached_property
    def _sample(self) -> list[ImageRow]:
        with self.project.workspace.db.read() as session:
            last = session.scalar(select(func.max(ImageRow.id))) or 0
            ids = random.sample(range(1, last + 1), min(last, SAMPLE))
            return list(session.scalars(select(ImageRow).where(ImageRow.id.in_(ids))))

    def _in_time[Item](self, items: Iterable[Item]) -> Iterator[Item]:
        deadline = time.monotonic() + SECONDS
        for item in items:
            yield item
            if not self.thorough and time.monotonic() > deadline:
                return


def database(db: Database, thorough: bool, progress: Progress, advice: str) -> Iterator[Result]:
    if db.signpost:
        yield fine(f"PostgreSQL at {db.signpost.server} answers.")
        return
    progress("Checking the database", 0, 0)
    damage = db.damage(None if thorough else SECONDS)
    if damage:
        yield "problem", f"{db.path} is damaged: {damage[0]}", advice
    elif damage is None:
        yield fine("Its first part is sound. `--thorough` reads all of it.")
    else:
        yield fine("It is sound.")


def _is_broken(file: Path) -> bool:
    try:
        return seal.is_broken(file.read_bytes())
    except OSError as error:
        return not isinstance(error, FileNotFoundError)


def _differs(file: Path) -> bool:
    """The hub's cache names a large file by its SHA-256."""
    name = file.resolve().name
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    return bool(re.fullmatch("[0-9a-f]{64}", name)) and digest != name


def _disk_type(folder: Path) -> str:
    """Empty where the system does not tell, as Linux does."""
    table = Path("/proc/self/mounts")
    mounts = [line.split() for line in table.read_text().splitlines()] if table.exists() else []
    types = {Path(place.replace(r"\040", " ")): kind for _, place, kind, *_ in mounts}
    return next((types[place] for place in (folder, *folder.parents) if place in types), "")
