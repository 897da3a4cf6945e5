"""Times YOLO11n. It runs in an environment of its own, as Ultralytics is AGPL-licensed.

Usage: python yolo.py WORK_FOLDER, which holds data.yaml and the folder pool.
"""

import json
import os
import sys
import time
from pathlib import Path

work = Path(sys.argv[1])
# Offline, it neither sends analytics nor looks for updates.
os.environ |= {"YOLO_OFFLINE": "true", "YOLO_CONFIG_DIR": str(work)}

import torch  # noqa: E402
from ultralytics import YOLO, settings  # noqa: E402
from ultralytics.data import utils  # noqa: E402

settings.update(sync=False)
utils.check_font = lambda *_, **__: None  # It would download a font for plots that are turned off.
cores = len(os.sched_getaffinity(0))
marks = {}


def start(name: str) -> None:
    torch.set_num_threads(cores)  # Ultralytics would leave one core idle.
    marks[name] = time.perf_counter()


model = YOLO("yolo11n.yaml")
model.add_callback("on_train_epoch_start", lambda _: start("epoch"))
model.add_callback("on_fit_epoch_end", lambda _: marks.setdefault("trained", time.perf_counter()))
model.add_callback("on_predict_start", lambda _: start("pass"))
options = {"imgsz": 640, "device": "cpu", "project": str(work), "verbose": False}
model.train(data=work / "data.yaml", epochs=1, seed=42, plots=False, amp=False, **options)
images = sum(1 for _ in model.predict(work / "pool", stream=True, **options))
seconds = {"epoch": marks["trained"] - marks["epoch"], "pass": time.perf_counter() - marks["pass"]}
(work / "seconds.json").write_text(json.dumps(seconds | {"images": images}))
