"""The process that `link` starts: Ray's driver. It hands bytes on, and never unpickles a task.

Its answers are the number of workers, a batch's number and result, or a problem as text.
"""

import os
import pickle
import platform
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import Any
from unittest.mock import patch

import psutil

from vilod.core.errors import VilodError
from vilod.core.parallel import THREADS
from vilod.jobs.cluster.link import LOCAL
from vilod.jobs.cluster.node import release

OBJECT_STORE_BYTES = 256 << 20


def on_node(wanted: str, job: tuple[Any, int, int, bytes] | None = None) -> object:
    """Ray sends this function itself, as it is in `__main__`, so a node needs no vilod for it."""
    where = f"The Ray node {platform.node()}"
    try:
        from vilod.jobs.cluster import node
    except ImportError as error:
        return f"{where} has no vilod ({error}). Install {wanted} in the Python that Ray runs."
    if (found := node.release()) != wanted:
        return f"{where} has {found}, and this is {wanted}. Install the same on all nodes."
    return job and node.answer(where, *job)


def connect(address: str, folder: str) -> None:
    import ray.exceptions

    if address == LOCAL:
        # With the dashboard and statistics off, this process still asks cloud metadata addresses
        # where it runs, and no setting stops that. Ray Data does not need it.
        with patch("ray._private.node.Node.start_api_server"):
            ray.init(
                LOCAL,
                include_dashboard=False,
                log_to_driver=False,
                object_store_memory=OBJECT_STORE_BYTES,
                _temp_dir=folder,
            )
        return
    try:
        ray.init(address, log_to_driver=False)
    except ray.exceptions.AuthenticationError as error:
        raise VilodError(
            f"The Ray cluster at {address} needs its token. Put it in RAY_AUTH_TOKEN, or in the "
            "file that RAY_AUTH_TOKEN_PATH names."
        ) from error


def working_nodes() -> list[dict[str, Any]]:
    import ray

    nodes = [node for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU", 0) >= 1]
    if not nodes:
        raise VilodError("No node of the Ray cluster offers a CPU. Start one that does.")
    return [node for node in nodes if node["Resources"].get("GPU")] or nodes


def share() -> tuple[int, dict[str, Any]]:
    """How many workers there is room for, and what each takes: a GPU, where there are any."""
    offers = [node["Resources"] for node in working_nodes()]
    each = min(offer["CPU"] / offer.get("GPU", 1) for offer in offers)
    cores = max(1, min(THREADS, int(each)))
    workers = sum(int(min(o["CPU"] // cores, o.get("GPU", o["CPU"]))) for o in offers)
    return max(1, workers), {"num_cpus": cores, "num_gpus": int("GPU" in offers[0])}


def check_nodes() -> None:
    """So that a wrong installation is told before any work. Each batch checks its node again."""
    import ray.exceptions
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    check = ray.remote(num_cpus=0)(on_node)
    places = [NodeAffinitySchedulingStrategy(node["NodeID"], False) for node in working_nodes()]
    for asked in [check.options(scheduling_strategy=place).remote(release()) for place in places]:
        with suppress(ray.exceptions.RayError):  # The node has just died.
            if problem := ray.get(asked):
                raise VilodError(problem)


def run(work: bytes, batches: list[bytes]) -> Iterator[object]:
    import ray.data

    ray.data.DataContext.get_current().enable_progress_bars = False
    ticket, wanted, resources = ray.put(work), release(), share()[1]

    def on_batch(row: dict[str, Any]) -> dict[str, Any]:
        job = ticket, resources["num_cpus"], row["number"], row["batch"]
        return {"answer": pickle.dumps(on_node(wanted, job))}

    rows = [{"number": number, "batch": batch} for number, batch in enumerate(batches)]
    dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
    # Tasks, as an actor pool would end with this slice, and load its models again for the next.
    # With a GPU, Ray ends a worker after each task unless `max_calls` is 0.
    for row in dataset.map(on_batch, max_calls=0, **resources).iter_rows():
        yield pickle.loads(row["answer"])


def answers(address: str, folder: str, requests: SimpleQueue[Any]) -> Iterator[object]:
    try:
        connect(address, folder)
        check_nodes()
        while True:
            yield share()[0]
            yield from run(*requests.get())
    except VilodError as error:
        yield str(error)
    except Exception as error:  # Ray's errors share no base class.
        cause = " ".join(str(error).split())[:600]
        yield f"Ray failed at {address}. {type(error).__name__}: {cause}"


def listen(folder: str, requests: SimpleQueue[Any]) -> None:
    """The pipe closes however the caller ends, so nothing is ever left behind."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        started = psutil.Process().children(recursive=True)
        for process in started:
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(started, timeout=0.5)
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)


def main(address: str, folder: str) -> None:
    os.chdir(folder)  # Ray puts the working folder on the workers' import path.
    requests: SimpleQueue[Any] = SimpleQueue()
    listener = threading.Thread(target=listen, args=(folder, requests))
    listener.start()
    with suppress(BrokenPipeError), os.fdopen(os.dup(1), "wb") as pipe:
        os.dup2(2, 1)  # What Ray prints goes to the log.
        for answer in answers(address, folder, requests):
            pickle.dump(answer, pipe)
            pipe.flush()
    listener.join()


if __name__ == "__main__":
    main(*sys.argv[1:])
