"""The entry to a team's Python API."""

import os
from pathlib import Path
from typing import Self

from vilod.core.errors import VilodError
from vilod.core.progress import Progress, silent
from vilod.project.transfer.moving import MoveReport, move_database
from vilod.project.workspace import Location
from vilod.store.database import FILE_NAME, TEAM_FILE, Database
from vilod.store.team import schema
from vilod.team.accounts import Accounts
from vilod.team.invitations import Invitations
from vilod.team.keys import Keys
from vilod.team.members import Members
from vilod.team.projects import Projects
from vilod.team.roots import Roots, real_path

ADDRESS_FILE = "address"
DEFAULT_ADDRESS = "http://127.0.0.1:8450"
MIGRATIONS = Path(schema.__file__).parent / "migrations"


class Team:
    """A server's accounts and projects, kept in its `home` folder, which is created if need be.

    Whoever can open the folder may do everything: roles are for those who come by HTTP.
    A team that is `serving` keeps other servers away from the projects that it opens.
    """

    def __init__(self, home: Location, *, serving: bool = False) -> None:
        self.home = real_path(home)
        if (self.home / FILE_NAME).exists():
            raise VilodError(
                f"{self.home} is a project. Give the server a folder of its own, then attach this "
                "project with `vilod team attach`."
            )
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise VilodError(f"Can't keep a server in {self.home}: {error.strerror}.") from error
        self.is_new = not (self.home / TEAM_FILE).exists()
        self.db = Database(self.home / TEAM_FILE, migrations=MIGRATIONS)
        self.accounts = Accounts(self.db)
        self.keys = Keys(self.db)
        self.invitations = Invitations(self.db)
        self.members = Members(self.db)
        self.roots = Roots(self.db, self.home)
        self.projects = Projects(self.db, self.home, self.roots, serving)

    @property
    def address(self) -> str:
        """Where the server was last reached, for the links that commands print."""
        file = self.home / ADDRESS_FILE
        if file.exists():
            return file.read_text("utf-8")
        return os.environ.get("VILOD_PUBLIC_URL", DEFAULT_ADDRESS).rstrip("/")

    def remember_address(self, address: str) -> None:
        (self.home / ADDRESS_FILE).write_text(address, "utf-8")

    def move(self, progress: Progress = silent) -> list[MoveReport]:
        """Moves the accounts and all projects to the PostgreSQL that `VILOD_DATABASE_URL` names."""
        reports = [move_database(self.db, progress)]
        for name in self.projects.folders():
            reports.append(self.projects.open(name).reporting(progress).move())
        return reports

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.projects.close()
        self.db.close()
