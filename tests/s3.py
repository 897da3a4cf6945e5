"""A real S3 server on loopback, SeaweedFS, and a relay in front of it that counts and fails."""

import asyncio
import json
import re
import secrets
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote

from tests.support import eventually, free_port, program

INSTALLED = Path(sys.prefix, "seaweedfs", "bin")
"""Where `.ci/run` puts it."""
REQUEST = re.compile(rb"^([A-Z]+) (/\S*) HTTP/1\.1\r$", re.MULTILINE)


class S3Server:
    """It knows two users: `admin` fills buckets for the tests, and `reader` can only read."""

    def __init__(self, folder):
        self.folder = folder
        self.keys = {name: (secrets.token_hex(10), secrets.token_hex(20)) for name in RIGHTS}
        ports = set()
        while len(ports) < len(PORTS):
            ports.add(free_port())
        self._ports = dict(zip(PORTS, ports, strict=True))
        self.port = self._ports["s3.port"]

    def start(self):
        weed = program("weed", "seaweedfs from conda-forge", INSTALLED)
        users = [
            {
                "name": name,
                "actions": RIGHTS[name],
                "credentials": [dict(zip(KEY, pair, strict=True))],
            }
            for name, pair in self.keys.items()
        ]
        (self.folder / "users.json").write_text(json.dumps({"identities": users}))
        options = [*OPTIONS.split(), *(f"-{name}={port}" for name, port in self._ports.items())]
        with (self.folder / "log").open("a") as log:
            self._process = subprocess.Popen(
                [weed, "server", *options], cwd=self.folder, stdout=log, stderr=log, env=ONE_VOLUME
            )

    def connect(self):
        from botocore.config import Config
        from botocore.session import Session

        config = Config(retries={"total_max_attempts": 1})
        key, secret = self.keys["admin"]
        self.admin = Session().create_client(
            "s3",
            "us-east-1",
            endpoint_url=f"http://127.0.0.1:{self.port}",
            aws_access_key_id=key,
            aws_secret_access_key=secret,
            config=config,
        )
        eventually(self._is_ready)

    def stop(self):
        self._process.kill()
        self._process.wait()
        for name, port in self._ports.items():  # No option moves these.
            Path(f"/tmp/seaweedfs-{name.split('.')[0]}-grpc-{port}.sock").unlink(missing_ok=True)

    def _is_ready(self):
        from botocore.exceptions import BotoCoreError, ClientError

        assert self._process.poll() is None, (self.folder / "log").read_text()
        with suppress(BotoCoreError, ClientError):
            if not self.admin.list_buckets()["Buckets"]:
                self.admin.create_bucket(Bucket=BUCKET)
            return self.admin.put_object(Bucket=BUCKET, Key="ready", Body=bytes(100_000))


BUCKET = "photos"
KEY = "accessKey", "secretKey"
RIGHTS = {
    "admin": ["Admin", "Read", "List", "Write"],
    "reader": ["Read", "List"],
    "lister": ["List"],
}
ONE_VOLUME = {"WEED_MASTER_VOLUME_GROWTH_COPY_1": "1"}
PORTS = [f"{p}.port{kind}" for p in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
OPTIONS = """
    -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none
    -master.volumeSizeLimitMB=512 -volume.max=32 -s3 -s3.config=users.json -s3.port.iceberg=0
    -s3.localSocket=s3.sock -filer.localSocket=filer.sock
"""


@contextmanager
def running_s3():
    with tempfile.TemporaryDirectory(prefix="vilod-s3-") as folder:
        server = S3Server(Path(folder))
        server.start()
        try:
            server.connect()
            yield server
        finally:
            server.stop()


class Relay:
    """Passes bytes on as they are, each request after `delay` seconds."""

    def __init__(self, target):
        self.requests = []
        self.delay = 0
        self.fails = lambda request: False
        """Whether to drop the connection that a request came by."""
        self.last_words = b""
        self.cuts = 0
        """So many of the next long answers break off after their headers."""
        self._target = target
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        listening = asyncio.start_server(self._serve, "127.0.0.1", 0)
        self._server = asyncio.run_coroutine_threadsafe(listening, self._loop).result()
        self.port = self._server.sockets[0].getsockname()[1]

    def close(self):
        async def end():
            self._server.close()
            others = asyncio.all_tasks() - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(end(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _serve(self, asked, to_client):
        answered, to_server = await asyncio.open_connection("127.0.0.1", self._target)

        async def forward():
            while data := await asked.read(1 << 16):
                if found := REQUEST.match(data):
                    self.requests.append(request := (found[1].decode(), unquote(found[2].decode())))
                    if self.fails(request):
                        to_client.write(self.last_words)
                        return
                    await asyncio.sleep(self.delay)
                to_server.write(data)

        async def back():
            while data := await answered.read(1 << 20):
                head, gap, body = data.partition(b"\r\n\r\n")
                if (
                    self.cuts
                    and data.startswith(b"HTTP/1.1 200")
                    and b"Accept-Ranges" in head
                    and body
                ):
                    self.cuts -= 1
                    to_client.write(head + gap + body[:1])
                    return
                to_client.write(data)

        both = [asyncio.create_task(forward()), asyncio.create_task(back())]
        with suppress(asyncio.CancelledError):
            await asyncio.wait(both, return_when=asyncio.FIRST_COMPLETED)
        to_client.close()
        to_server.close()
        await asyncio.gather(*both, return_exceptions=True)


class Bucket:
    """A prefix of its own, as the server sets disk space aside for each bucket."""

    def __init__(self, server, relay):
        self.server, self.relay = server, relay
        self.prefix = f"{secrets.token_hex(4)}/data"
        self.url = f"s3://{BUCKET}/{self.prefix}"

    @classmethod
    @contextmanager
    def opened(cls, server):
        relay = Relay(server.port)
        try:
            yield cls(server, relay)
        finally:
            relay.close()
        assert {method for method, _ in relay.requests} <= {"GET", "HEAD"}

    def variables(self, user="reader"):
        key, secret = self.server.keys[user]
        return {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.relay.port}",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
        }

    def put(self, name, data):
        self.server.admin.put_object(Bucket=BUCKET, Key=f"{self.prefix}/{name}", Body=data)

    def upload(self, folder, below=""):
        """Copies a folder's files, and returns where they are now."""
        # One by one: in its first 15 s, SeaweedFS holds uploads up, and fails simultaneous ones.
        for file in filter(Path.is_file, folder.rglob("*")):
            self.put(below + file.relative_to(folder).as_posix(), file.read_bytes())
        return f"{self.url}/{below}"

    def delete(self, name):
        self.server.admin.delete_object(Bucket=BUCKET, Key=f"{self.prefix}/{name}")

    @contextmanager
    def watching(self):
        """Yields a list that afterwards names the objects that the block fetched."""
        start, names, home = len(self.relay.requests), [], f"/{BUCKET}/{self.prefix}/"
        yield names
        for method, target in self.relay.requests[start:]:
            if method == "GET" and target.startswith(home):
                names.append(target.removeprefix(home))

    @contextmanager
    def outage(self, fails=lambda request: True, answer=b""):
        self.relay.fails, self.relay.last_words = fails, answer
        try:
            yield
        finally:
            self.relay.fails = lambda request: False
