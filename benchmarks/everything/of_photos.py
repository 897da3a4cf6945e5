"""The features that run a model, timed on real images."""

from benchmarks.everything.bench import Bench
from benchmarks.everything.feature import Feature


def indexed(bench: Bench) -> None:
    bench.wait_for()
    bench.project.index()


def with_a_key(bench: Bench) -> None:
    bench.given["key"] = bench.project.serving.keys.add("benchmark").key
    bench.given["photo"] = min((bench.work / "photos" / "images").iterdir())


def ask_the_endpoint(bench: Bench) -> None:
    headers = {"authorization": f"Bearer {bench.given['key']}"}
    bench.call("POST /open/predict", content=bench.given["photo"].read_bytes(), headers=headers)


def without_objects(bench: Bench) -> None:
    indexed(bench)
    bench.project.objects.clear()


def with_objects(bench: Bench) -> None:
    indexed(bench)
    bench.project.review_prelabels()
    bench.given["first"] = bench.project.review_objects().objects[0].id


FEATURES = [
    Feature(
        "train",
        lambda b: b.project.train(from_scratch=True),
        lambda b: b.call("POST /train", {"from_scratch": True}),
        "train --from-scratch",
        ("/training", "Train from scratch"),
        jobs=("train",),
    ),
    Feature(
        "suggest",
        lambda b: b.project.suggest(),
        lambda b: b.call("POST /suggestions", {}),
        "suggest",
        ("/", "Suggest new batch"),
        jobs=("suggest",),
        before=indexed,
    ),
    Feature(
        "predict a folder",
        lambda b: b.project.predict(b.work / "photos", b.work / "out" / "found.json"),
        command="predict {work}/photos --out {work}/out/found.json",
    ),
    Feature(
        "the prediction endpoint",
        lambda b: b.project.serving.predict(b.given["photo"]),
        ask_the_endpoint,
        before=with_a_key,
        flat=True,
    ),
    Feature(
        "search by words",
        lambda b: b.project.find("zebra"),
        lambda b: b.call("POST /search", {"words": ["zebra"]}),
        "find --words zebra",
        ("/auto/find", ("What to find", "zebra"), r"Find in .* images"),
        jobs=("find", "cutouts"),
        before=without_objects,
    ),
    Feature(
        "fetch pre-labels for review",
        lambda b: b.project.review_prelabels(),
        "POST /review/prelabels",
        "review prelabels",
        ("/auto/review", "Fetch pre-labels|Review the model.s pre-labels"),
        before=without_objects,
    ),
    Feature(
        "list objects",
        lambda b: b.project.review_objects(),
        lambda b: b.call("POST /review/objects", {}),
        "review",
        ("/auto/review",),
        before=with_objects,
    ),
    Feature(
        "a verdict",
        lambda b: b.project.verdicts.give([b.given["first"]], "accepted"),
        lambda b: b.call(
            "POST /review/verdicts", {"ids": [b.given["first"]], "verdict": "accepted"}
        ),
        "review accept {first}",
        before=with_objects,
        after=lambda b: b.project.verdicts.undo(),
        flat=True,
    ),
    Feature(
        "label the rest",
        lambda b: b.project.rest.label(),
        lambda b: b.call("POST /rest", {}),
        "autolabel",
        ("/auto/rest", r"Label .* images"),
        jobs=("rest",),
        before=indexed,
        after=lambda b: b.project.rest.undo(),
    ),
    Feature(
        "audit",
        lambda b: b.project.audit.run(),
        "POST /audit",
        "audit",
        ("/auto/audit", "Audit the labels|Audit again"),
        jobs=("audit",),
        before=indexed,
    ),
    Feature("open Audit", page=("/auto/audit",)),
    Feature(
        "export the model",
        lambda b: b.project.export_model(b.work / "out"),
        lambda b: b.call(f"POST /models/{b.project.status().model.version}/download"),
        "export-model --out {work}/out",
        ("/training", "Download as ONNX"),
        jobs=("ship",),
        once=True,
    ),
]
