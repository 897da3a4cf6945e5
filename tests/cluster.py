"""A real Ray cluster of two nodes on loopback, with a token. Each node has one CPU."""

import os
import secrets
import subprocess
import sys
import tempfile
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import psutil

ROOT = Path(__file__).parents[1]


@dataclass
class TwoNodes:
    address: str
    token: str
    second: psutil.Process
    """That node's raylet. Its workers are below it."""
    imports: Path
    """The first place where the second node looks for Python packages."""

    def kill_second(self):
        kill([*self.second.children(recursive=True), self.second])


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def empty_cache(folder, cache):
    """A cache without features. It borrows the converted models, which take long to make."""
    (cache / "models").mkdir(parents=True, exist_ok=True)
    folder.mkdir()
    (folder / "models").symlink_to(cache / "models")
    return folder


def stamp(image):
    """Tells apart each time that a worker has made its frozen models."""
    image.decoded((1, 1))
    return vars(image.models).setdefault("stamp", uuid.uuid4().hex)


@contextmanager
def two_nodes(folder, cache):
    token, imports = secrets.token_hex(16), folder / "imports"
    imports.mkdir()
    with tempfile.TemporaryDirectory(prefix="vilod-", dir="/tmp") as short:
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join([str(ROOT / "src"), str(ROOT)]),
            "VILOD_CACHE": str(empty_cache(folder / "cache", cache)),
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": token,
            "RAY_TMPDIR": short,
            "TMPDIR": short,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Keeps to loopback.
        }
        command = [sys.executable, "-m", "tests.cluster", imports]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with psutil.Popen(command, env=environment, cwd=folder, **pipes) as process:
            try:
                address, raylet = process.stdout.readline().split()
                yield TwoNodes(address, token, psutil.Process(int(raylet)), imports)
            finally:
                started = process.children(recursive=True)
                kill([*started, process])
                psutil.wait_procs(started, timeout=5)


def serve(imports):
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    quick = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 400}
    # That process would ask cloud metadata addresses, even with statistics off.
    with patch("ray._private.node.Node.start_api_server"):
        cluster.add_node(no_monitor=True, include_log_monitor=False, _system_config=quick)
    os.environ["PYTHONPATH"] = os.pathsep.join([imports, os.environ["PYTHONPATH"]])
    second = cluster.add_node()
    print(cluster.address, second.all_processes["raylet"][0].process.pid, flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    serve(sys.argv[1])
