import json
import shutil

import pytest
from typer.testing import CliRunner

from vilod import Team, doctor
from vilod.cli.main import app
from vilod.project.upkeep import installation


@pytest.fixture(autouse=True)
def no_probe(monkeypatch):
    monkeypatch.setattr(installation, "runtimes", list)


def checks_of(home):
    result = CliRunner().invoke(app, ["team", "doctor", "--json", "--home", str(home)])
    return result.exit_code, {c["subject"]: c for c in json.loads(result.stdout)["checks"]}


def test_it_checks_the_accounts_and_each_project(team):
    for title in ("Birds", "Fish"):
        team.projects.create(title)
    shutil.rmtree(team.projects.folders()["fish"])
    code, checks = checks_of(team.home)
    assert [checks[name]["state"] for name in ("Accounts", "birds: Database")] == ["ok", "ok"]
    assert (code, checks["fish"]["state"]) == (1, "problem")
    assert "vilod team doctor" in doctor(team.home).checks[-1].advice


def test_it_finds_damaged_accounts(sqlite, tmp_path):
    with Team(tmp_path / "home") as team:
        team.invitations.to_server(note="a note to find")
    data = bytearray((team.home / "team.db").read_bytes())
    page = data.rindex(b"a note to find") // 4096 * 4096
    data[page : page + 8] = b"\xff" * 8
    (team.home / "team.db").write_bytes(data)
    code, checks = checks_of(team.home)
    assert code == 1 and "team.db is damaged" in checks["Accounts"]["found"]


def test_it_makes_no_server(tmp_path):
    assert "no server" in checks_of(tmp_path / "nowhere")[1]["Accounts"]["found"]
    assert not (tmp_path / "nowhere").exists()


def test_the_page_s_doctor_checks_the_accounts_too(host):
    checks = host.client("ada", "/p/birds").post("/api/doctor").json()["checks"]
    assert {c["subject"]: c["state"] for c in checks}.items() >= {
        "Accounts": "ok",
        "Database": "ok",
    }.items()
