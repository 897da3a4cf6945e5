"""The exported model, run by its example in a Python without torch, against `vilod predict`."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.report import Figure, heading
from benchmarks.sets import DataSet


def compare(name: str, data: DataSet, python: Path, out: Path) -> Figure:
    with data.project() as project:
        data.label(project, data.drawn(40, 0))
        project.train()
        own, size = data.score(project).map, project.export_model(out).bytes
    names, began = list(data.splits["test"]), time.perf_counter()
    command = [python, out / "detect.py", *names, "--min-score", "0.001"]
    lines = subprocess.check_output(command, cwd=data.folder / "test", text=True).splitlines()
    each = (time.perf_counter() - began) / len(names)
    found = [
        {
            "image_id": number,
            "category_id": data.classes.index(one["class"]) + 1,
            "bbox": [x1, y1, x2 - x1, y2 - y1],
            "score": one["score"],
        }
        for number, line in enumerate(lines, 1)
        for one in json.loads(line)["objects"]
        for x1, y1, x2, y2 in [one["box"]]
    ]
    images = [{"id": number, "file_name": name} for number, name in enumerate(names, 1)]
    classes = [{"id": number, "name": name} for number, name in enumerate(data.classes, 1)]
    theirs = data.judge({"images": images, "categories": classes, "annotations": found}).map
    note = f"{theirs:.4f} against {own:.4f}; {size / 1e6:.0f} MB, {each:.2f} s an image"
    return Figure(
        f"mAP gap of the export: {name}", [abs(theirs - own)], "{:.4f}", most=0.005, note=note
    )


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.shipping", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("python", type=Path, help="with onnxruntime, NumPy and Pillow alone")
    options = parser.parse_args()
    print(heading())
    for name in ("bccd", "wildlife"):
        with tempfile.TemporaryDirectory() as scratch:
            data = DataSet.read(options.data / name, Path(scratch, "set"))
            figure = compare(name, data, options.python.absolute(), Path(scratch, "model"))
            print(figure.row(), flush=True)


if __name__ == "__main__":
    main()
