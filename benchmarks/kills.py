"""SIGKILLs at random moments, under a stream of edits, imports and exports. Is anything lost?"""

import argparse
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import httpx
import psutil
from sqlalchemy import select

from benchmarks.hatchery import Python, hatchery
from benchmarks.traffic import Tally, Traffic
from tests.faults.reading import PROJECT
from tests.faults.test_stored import STORED, shrunk, unpack
from tests.support import eventually, free_port
from vilod import Project
from vilod.jobs.queue import LEASE_SECONDS
from vilod.project.upkeep.sweeping import leftovers
from vilod.server.lone_guard import project_token
from vilod.store.database import FILE_NAME
from vilod.store.schema import ChangeRow
from vilod.store.sqlite import SqliteFile

VICTIMS = {"the server": 4, "the worker": 3, "both": 3}
MEAN_SECONDS = 1.0
"""From the moment at which the server answers and has a worker, to the kill."""
COMMAND_SHARE, MIGRATE_EVERY = 0.15, 5
GONE_SECONDS = 15


def prepare(data: Path, work: Path, photos: int) -> Project:
    """Labelled photos of single elephants and zebras, and a model of them."""
    source, folder = data / "wildlife", work / "photos"
    folder.mkdir()
    (folder / "classes.txt").write_text("buffalo\nelephant\nrhino\nzebra")
    labels = sorted((source / "train" / "labels").iterdir())
    for wanted in ("1", "3"):
        for file in [f for f in labels if f.read_text().split()[::5] == [wanted]][: photos // 2]:
            shutil.copy(file, folder)
            shutil.copy(next((source / "train" / "images").glob(f"{file.stem}.*")), folder)
    project = Project(work / "project")
    project.configure(semi_supervised=False)
    project.add(folder)
    project.train()
    return project


class Stage:
    """The processes, of which each is noted, so that none can be left behind unseen."""

    def __init__(self, python: Python, folder: Path, tally: Tally) -> None:
        self.port, self._python, self._folder, self._tally = free_port(), python, folder, tally
        self._seen: set[psutil.Process] = set()
        self._started: list[psutil.Popen] = []
        self.server: psutil.Process | None = None
        self.killed_at = 0.0

    def start(self, *arguments: object, folder: Path | None = None) -> psutil.Process | None:
        command = [
            self._python.path,
            "-m",
            "vilod",
            *arguments,
            "--project",
            folder or self._folder,
        ]
        with (self._folder.parent / "log").open("a") as log:
            started = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=log)
        self._started.append(started)
        return self._note(lambda: self._python.real(started) or started.poll() is not None)

    def serve(self) -> None:
        self.server = self.start("up", "--no-browser", "--port", self.port)

    def worker(self) -> psutil.Process | None:
        assert self.server
        children = self.server.children
        return self._note(lambda: next(filter(_lives, map(self._python.real, children())), None))

    def jobs(self) -> list[str]:
        """Those that the present worker runs. A killed one's stay on the list for a while."""
        running = "SELECT kind FROM jobs WHERE state = 'running' AND lease_until > ?"
        with closing(sqlite3.connect(self._folder / FILE_NAME)) as db:
            return [kind for (kind,) in db.execute(running, [self.killed_at + LEASE_SECONDS])]

    def await_end(self, *processes: psutil.Process | None) -> None:
        deadline = time.monotonic() + GONE_SECONDS
        while (left := list(filter(_lives, processes))) and time.monotonic() < deadline:
            time.sleep(0.01)
        self._tally.failures += [f"Process {process} was left behind." for process in left]

    def close(self) -> None:
        if self.server and _lives(self.server):
            self.server.terminate()
        self.await_end(*self._seen)
        _kill(*self._seen)
        statuses = [started.wait() for started in self._started]
        # An undone import may take images from under a command, which then says so.
        excused = (self._folder.parent / "log").read_text().count("Error: Images were removed")
        for started, status in zip(self._started, statuses, strict=True):
            if status == 1 and excused:
                excused -= 1
                self._tally.counts["commands that asked to be run again"] += 1
            elif status not in (0, -9, 137):
                self._tally.failures.append(f"{started.args[3:]} ended with {status}.")

    def _note(self, find: Callable[[], object]) -> psutil.Process | None:
        while not (found := find()):
            time.sleep(0.005)
        if not isinstance(found, psutil.Process):
            return None
        self._seen.add(found)
        return found


def kill_once(
    stage: Stage, traffic: Traffic, rng: random.Random, mean: float, work: Path, tally: Tally
) -> None:
    # With steady edits, automatic training would leave indexing no turn.
    traffic.ask("PATCH", "settings", {"auto_train": rng.random() < 0.5})
    stage.worker()
    commands = [["train"], ["index"], ["backup", "--out", work / "backup.zip"]]
    command = stage.start(*rng.choice(commands)) if rng.random() < COMMAND_SHARE else None
    (victim,) = rng.choices(list(VICTIMS), list(VICTIMS.values()))
    time.sleep(mean * min(rng.expovariate(1), 4))

    server, worker = stage.server, stage.worker()
    met = {f"the job {kind}" for kind in stage.jobs()}
    met |= set() if victim == "the worker" else traffic.under_way - {""}
    tally.counts["kills of a command besides"] += _lives(command)
    _kill(command, *[server] * (victim != "the worker"), *[worker] * (victim != "the server"))
    tally.during.update(met)
    tally.counts.update(["kills", f"kills of {victim}"])
    stage.await_end(worker)
    stage.killed_at = time.time()
    if victim != "the worker":
        stage.await_end(server)
        stage.serve()


def kill_migration(stage: Stage, rng: random.Random, work: Path, tally: Tally) -> None:
    """Kills the first command on the oldest stored project, once it has opened the database."""
    home = Path(tempfile.mkdtemp(dir=work))
    record, folder = unpack(STORED[0], home), home / "projects" / PROJECT
    command = stage.start("status", folder=folder)
    while _lives(command) and not (folder / "vilod.db-wal").exists():
        time.sleep(0.001)
    time.sleep(rng.uniform(0, 0.1))
    _kill(command)
    stage.await_end(command)
    with closing(SqliteFile(folder / FILE_NAME)) as file:
        when = "before" if file.revision() == STORED[0].stem else "after"
    tally.counts[f"kills of a command besides, {when} its migration had ended"] += 1
    with Project(folder) as project:
        if tables := shrunk(project.workspace.db, record["rows"][f"projects/{PROJECT}/vilod.db"]):
            tally.failures.append(f"A killed migration lost rows of {tables}.")
    shutil.rmtree(home)


def verify(project: Project, traffic: Traffic, tally: Tally) -> None:
    """Each acknowledged edit stands, or is in the image's history, and in its order."""
    history = defaultdict(list)
    with project.workspace.db.read() as session:
        for change in session.scalars(select(ChangeRow).order_by(ChangeRow.id)):
            history[change.image_id] += [box["x1"] for box in change.before["boxes"][:1]]
    for key, edits in traffic.acknowledged.items():
        stored = [*history[key][1:], project.labels.card(key).boxes[0].x1]
        tally.counts["edits acknowledged"] += len(edits)
        tally.counts["edits lost"] += len(set(edits) - set(stored))
        if stored != edits:
            tally.failures.append(f"The edits of image {key} are not those acknowledged.")
    versions, status = project.versions.all(), project.status()
    tally.counts["models trained"] = len(versions) - 1
    found = {
        "Damage to the database": project.workspace.db.damage(),
        "Damaged models": [
            v.version for v in versions if not (v.thinned or project.versions.arrays(v.version))
        ],
        "Leftovers": list(leftovers(project.workspace)),
        "Lost images": project.health.check_files(),
        "Images off the map": status.splits["pool"] - status.embedded,
    }
    tally.failures += [f"{what}: {which}" for what, which in found.items() if which]


def run(
    data: Path,
    work: Path,
    count: int,
    seed: int,
    photos: int = 16,
    cold: bool = False,
    mean: float = MEAN_SECONDS,
) -> Tally:
    rng, tally = random.Random(seed), Tally()
    # Closed again, or the database would never have to recover from its log.
    with prepare(data, work, photos) as project:
        cards, classes = project.labels.cards(), project.status().classes
    with ExitStack() as stack:
        python = Python(sys.executable) if cold else stack.enter_context(hatchery())
        stage = stack.enter_context(closing(Stage(python, project.folder, tally)))
        key = {"authorization": f"Bearer {project_token(project.folder)}"}
        address = f"http://127.0.0.1:{stage.port}"
        http = httpx.Client(base_url=address, headers=key, timeout=300, trust_env=False)
        traffic = Traffic(stack.enter_context(http), work, tally)
        stage.serve()
        traffic.start(traffic.watch, "")
        for half in (0, 1):
            traffic.start(traffic.edit, f"{seed} {half}", [card.id for card in cards[half::2]])
        traffic.start(traffic.add, f"{seed} add", [Path(card.path) for card in cards], classes)
        traffic.start(traffic.export, f"{seed} export", len(cards))
        for number in range(count):
            kill_once(stage, traffic, rng, mean, work, tally)
            if number % MIGRATE_EVERY == 0:
                kill_migration(stage, rng, work, tally)
        traffic.stop()
        traffic.ask("POST", "retry")

        def jobs_left() -> list[dict[str, object]]:
            return list(traffic.ask("GET", "status").json()["jobs"])

        eventually(lambda: all(job["error"] for job in jobs_left()))
        tally.failures += [f"A job failed: {job}" for job in jobs_left()]
        stage.worker()
    with Project(project.folder) as project:
        verify(project, traffic, tally)
    if "Traceback" in (log := (work / "log").read_text()):
        tally.failures.append(log[log.index("Traceback") :])
    if tally.failures:
        tally.failures += [line for line in log.splitlines() if line.startswith("Error:")]
    return tally


def _lives(process: psutil.Process | None) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(process and process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return False


def _kill(*processes: psutil.Process | None) -> None:
    for process in filter(None, processes):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.kills", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--mean", type=float, default=MEAN_SECONDS, help="seconds to a kill")
    parser.add_argument("--cold", action="store_true", help="let each process do its own imports")
    options, began = parser.parse_args(), time.monotonic()
    with tempfile.TemporaryDirectory() as work:
        tally = run(
            options.data,
            Path(work),
            options.kills,
            options.seed,
            cold=options.cold,
            mean=options.mean,
        )
    print("| what | count |\n|---|---|")
    for what, number in sorted(tally.counts.items()):
        print(f"| {what} | {number:,} |")
    for what, number in tally.during.most_common():
        print(f"| kills during {what} | {number:,} |")
    print(f"| seconds in all | {time.monotonic() - began:.0f} |")
    print(*tally.failures or ["Nothing was lost, and no process was left behind."], sep="\n")
    sys.exit(bool(tally.failures))


if __name__ == "__main__":
    main()
