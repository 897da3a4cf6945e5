"""Small inputs, and the product run as a user runs it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
import numpy as np
import psutil
import pytest
from PIL import Image

from vilod.project.records import Box

INSTALLED = os.environ.get("VILOD_TEST_COMMAND")
VILOD = [INSTALLED] if INSTALLED else [sys.executable, "-m", "vilod"]
PATIENCE_SECONDS = 300
slow = pytest.mark.skipif(not os.environ.get("VILOD_TEST_SLOW"), reason="set VILOD_TEST_SLOW=1")


def draw_pictures(folder, count, seed=0):
    folder.mkdir(parents=True)
    for number in range(count):
        noise = np.random.default_rng([seed, number]).integers(256, size=(80, 100, 3))
        Image.fromarray(noise.astype(np.uint8)).save(folder / f"{number:02}.png")
    return folder


def box(class_id=1, x1=10, y1=10, x2=50, y2=40, **more):
    return Box(class_id=class_id, x1=x1, y1=y1, x2=x2, y2=y2, **more)


def program(name, package, *folders):
    """The path of a server's program. Without it the test skips, unless `.ci/run` forbids that."""
    path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    if found := shutil.which(name, path=path):
        return os.path.realpath(found)
    give_up = pytest.fail if os.environ.get("VILOD_TEST_NO_SKIPS") else pytest.skip
    give_up(f"needs {name}: install {package}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition):
    """The first true value that `condition` returns."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return value


@dataclass
class Server:
    process: psutil.Popen
    link: httpx.URL
    http: httpx.Client
    """Sends the token."""

    def worker(self):
        return eventually(self.process.children)[0]


@contextmanager
def serving(project_folder, *arguments, port=0):
    """Runs `vilod up`, by default on a free port."""
    options = ["--project", project_folder, "--port", str(port), "--no-browser"]
    with psutil.Popen([*VILOD, "up", *arguments, *options], stdout=subprocess.PIPE) as process:
        try:
            link = httpx.URL(process.stdout.readline().decode().strip())
            with httpx.Client(
                base_url=link.copy_with(query=None),
                headers={"authorization": f"Bearer {link.params['token']}"},
                timeout=PATIENCE_SECONDS,
                trust_env=False,
            ) as http:
                yield Server(process, link, http)
        finally:
            if process.poll() is None:
                process.terminate()


@contextmanager
def running(*arguments):
    """Any command of vilod's that goes on until it is stopped."""
    with psutil.Popen([*VILOD, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()
