import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

from tests.support import draw_pictures
from vilod.cli.main import app


def refusal(result):
    """The one line in which a command turned the user down."""
    assert result.returncode == 1
    assert result.stdout == ""
    assert "Traceback" not in result.stderr
    (line,) = (line for line in result.stderr.splitlines() if line.startswith("Error: "))
    return line


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("add empty", "no images"),
        ("up missing --no-browser --port 0", "missing"),
        ("suggest", "no images yet"),
        ("train", "nothing to learn from"),
        ("predict empty --out found.json", "no model yet"),
        ("predict empty --out notes.txt", "not a file of predictions"),
        ("status --project notes.txt", "is a file"),
        pytest.param("status --project caf\udce9", "not valid UTF-8", id="latin-1 name"),
    ],
)
def test_a_mistake_gets_one_clear_line(vilod, tmp_path, command, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").write_text("Mine.")
    assert message in refusal(vilod(*command.split(), "--json"))
    assert (tmp_path / "notes.txt").read_text() == "Mine."


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"models --use {10**30}", "Invalid value"),
        (f"imports --report {-(10**30)}", "Invalid value"),
        ("simulate . --set bounded_rounds", "Write bounded_rounds=VALUE"),
    ],
)
def test_a_bad_argument_is_named(command, message, tmp_path):
    result = CliRunner().invoke(app, [*command.split(), "--project", str(tmp_path / "project")])
    assert result.exit_code == 2 and message in result.stderr


def test_a_busy_port(vilod):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(vilod("up", "--no-browser", "--port", port))


def test_a_failed_download_says_what_to_do(vilod, tmp_path):
    class Refusing(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(403)

    asked = []
    vilod("add", draw_pictures(tmp_path / "pictures", 1))
    with HTTPServer(("127.0.0.1", 0), Refusing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        settings = {"HF_HUB_CACHE": str(tmp_path / "none"), "HF_HUB_ETAG_TIMEOUT": str(10**9)}
        result = vilod("index", HF_ENDPOINT=address, **settings)
        hub.shutdown()
    assert "Could not download the model facebook/dinov2-small" in refusal(result)
    assert "To work offline" in refusal(result) and asked


def test_a_name_that_the_output_can_t_spell_is_escaped(vilod):
    result = vilod("classes", "--add", "猫", PYTHONIOENCODING="cp1252")
    assert (result.returncode, result.stdout) == (0, "1\t\\u732b\t0 boxes\n")
