"""The features whose time depends on the number of rows, timed on generated images."""

import shutil
import subprocess
import time

from sqlalchemy import delete

from benchmarks import synthetic
from benchmarks.everything.bench import Bench
from benchmarks.everything.feature import Action, Feature, Seconds
from vilod.project.campaigns.campaign_records import CampaignChange
from vilod.project.campaigns.task_records import Answer
from vilod.project.data import copies
from vilod.store.schema import SketchRow

PENCIL = "Rename, merge or delete block"
MORE = "{work}/more"


def newest_import(bench: Bench) -> int:
    return bench.project.imports.all()[0].id


def undo_import(bench: Bench) -> None:
    bench.project.imports.undo(newest_import(bench))


def add_more(bench: Bench) -> None:
    bench.given["added"] = bench.project.add(bench.work / "more").id


def adding(name: str, folder: str, flat: bool) -> Feature:
    return Feature(
        name,
        lambda b: b.project.add(b.filled(folder)),
        lambda b: b.call("POST /sources", {"path": b.filled(folder)}),
        f"add {folder}",
        ("/add", ("Path", folder), "Open", "Add this folder"),
        after=undo_import,
        flat=flat,
    )


def next_image(bench: Bench) -> None:
    key = bench.given["image"] = bench.given.get("image", 0) + 1
    bench.given["edit"] = synthetic.labelled(key + 1)
    bench.given["edit"].boxes.pop()


def save(bench: Bench) -> None:
    bench.project.labels.save(bench.given["image"], bench.given["edit"])


def put(bench: Bench) -> None:
    bench.call("PUT /images/{image}/labels", bench.given["edit"].model_dump())


def slowest_beside_an_import(edit: Action) -> Action:
    def measure(bench: Bench) -> Seconds:
        slowest, quiet = 0.0, subprocess.DEVNULL
        with subprocess.Popen(bench.command(f"add {MORE}"), stdout=quiet, stderr=quiet) as process:
            while process.poll() is None:
                bench.given["edit"].boxes = (
                    [] if bench.given["edit"].boxes else synthetic.labelled(1).boxes
                )
                began = time.perf_counter()
                edit(bench)
                slowest = max(slowest, time.perf_counter() - began)
                time.sleep(0.1)
        assert process.returncode == 0
        return Seconds(slowest)

    return measure


def forget_sketches(bench: Bench) -> None:
    shutil.rmtree(bench.project.folder / copies.FOLDER, ignore_errors=True)
    with bench.project.workspace.db.write() as session:
        session.execute(delete(SketchRow))


def compared(bench: Bench) -> None:
    bench.project.health.duplicates()


def join_the_crowd(bench: Bench) -> None:
    link = bench.project.campaigns.change(1, CampaignChange(state="open")).link
    bench.given |= {"link": link, "key": bench.project.crowd.join(link).key}


def pause_the_crowd(bench: Bench) -> None:
    bench.project.campaigns.change(1, CampaignChange(state="paused"))


def answer_in_python(bench: Bench) -> None:
    crowd, who = bench.project.crowd, (bench.given["link"], bench.given["key"])
    ticket = crowd.take(*who, ["count"]).task.ticket
    crowd.picture(*who, ticket)
    crowd.answer(*who, ticket, Answer(count=1))


def answer_over_http(bench: Bench) -> None:
    key, tasks = {"x-volunteer-key": bench.given["key"]}, "/open/crowd/{link}/tasks"
    ticket = bench.call(f"POST {tasks}", {"kinds": ["count"]}, headers=key)["task"]["ticket"]
    bench.call(f"GET {tasks}/{ticket}/picture", headers=key)
    bench.call(f"POST {tasks}/{ticket}/answer", {"count": 1}, headers=key)


FEATURES = [
    Feature("status", lambda b: b.project.status(), "GET /status", "status", flat=True),
    adding("add 10 images", "{work}/few", flat=True),
    adding("import half as many again", MORE, flat=False),
    Feature(
        "undo that import",
        undo_import,
        "POST /imports/{added}/undo",
        "imports --undo {added}",
        ("/add", "Undo", "Undo the import"),
        before=add_more,
    ),
    Feature(
        "export as a zip",
        lambda b: b.project.export("yolo", b.work / "out.zip"),
        "GET /exports/yolo.zip",
        "export --format yolo --out {work}/out.zip",
        ("/add", "Export", "Download zip"),
    ),
    Feature(
        "backup",
        lambda b: b.project.backup(b.work / "out.zip"),
        lambda b: b.call(f"GET /downloads/{b.call('POST /downloads/backup', {})['download']}"),
        "backup --out {work}/out.zip",
        ("/add", "Export", "Backup", "Download backup"),
    ),
    Feature(
        "fork",
        lambda b: b.project.fork(b.work / "out").close(),
        lambda b: b.call("POST /forks", {"name": "out"}),
        "fork {work}/out",
        ("/data", "Fork", ("Title", "out"), "Create the fork"),
        before=compared,
    ),
    Feature(
        "rename a class",
        lambda b: b.project.classes.rename(2, "brick"),
        lambda b: b.call("PATCH /classes/2", {"name": "brick"}),
        "classes --rename block brick",
        ("/", PENCIL, ("Name", "brick"), "Rename"),
        after=lambda b: b.project.classes.rename(2, "block"),
        flat=True,
    ),
    Feature(
        "merge two classes",
        lambda b: b.project.classes.merge(2, into=1),
        lambda b: b.call("POST /classes/2/merge", {"into": 1}),
        "classes --merge block disc",
        ("/", PENCIL, ("Merge into", "disc"), "Merge"),
        after=lambda b: b.project.classes.unmerge(2),
    ),
    Feature(
        "save an edit",
        save,
        put,
        page=("/label/{image}", "Nothing here"),
        before=next_image,
        flat=True,
    ),
    Feature(
        "slowest save during that import",
        slowest_beside_an_import(save),
        slowest_beside_an_import(put),
        before=next_image,
        after=undo_import,
    ),
    Feature("lease an image", lambda b: b.project.leases.next(), "POST /next", flat=True),
    Feature(
        "history",
        lambda b: b.project.history(),
        "GET /history",
        "history",
        ("/people/history",),
        flat=True,
    ),
    Feature(
        "people's figures",
        lambda b: b.project.people(),
        "GET /people",
        "people",
        ("/people/figures",),
    ),
    Feature(
        "sign-off queue",
        lambda b: b.project.sign_off.queue(),
        "GET /sign-off",
        "sign-off",
        ("/people/review",),
    ),
    Feature(
        "find duplicates",
        compared,
        "POST /duplicates/compare",
        "duplicates",
        ("/data",),
        jobs=("compare",),
        before=forget_sketches,
    ),
    Feature(
        "preview a split",
        lambda b: b.project.health.split(dry_run=True),
        lambda b: b.call("POST /splits?dry_run=true", {}),
        "split --dry-run",
        ("/data", "Make splits"),
        before=compared,
    ),
    Feature(
        "check the files",
        lambda b: b.project.health.check_files(),
        "POST /file-problems/check",
        "check",
        ("/data", "Check again|Check now"),
        before=compared,
    ),
    Feature(
        "a volunteer's task",
        answer_in_python,
        answer_over_http,
        before=join_the_crowd,
        after=pause_the_crowd,
        flat=True,
    ),
    Feature(
        "the crowd's dashboard",
        lambda b: b.project.campaigns.dashboard(1),
        "GET /campaigns/1",
        "campaign show 1",
        ("/crowd/1",),
        flat=True,
    ),
    Feature(
        "offers for the rest",
        lambda b: b.project.rest.offers(),
        "GET /rest/offers",
        page=("/auto/rest",),
    ),
    Feature("open the map", page=("/",)),
    Feature("open the editor", page=("/label/1",), flat=True),
    Feature("open Add", page=("/add",), flat=True),
    Feature("open Find", page=("/auto/find",), flat=True),
    Feature("open Training", page=("/training",)),
    Feature("open Data", page=("/data",), before=compared),
    Feature("open Serving", page=("/serving",), flat=True),
]
