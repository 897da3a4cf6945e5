"""A project's folder and database, as every use case needs them."""

import copy
import getpass
import os
from collections.abc import Callable
from pathlib import Path
from typing import Literal, Self
from urllib.request import url2pathname

from sqlalchemy import Select, select, update
from sqlalchemy.orm import Session

from vilod.core.bucket_path import ONLY_LOCAL, is_url
from vilod.core.errors import NotFoundError, VilodError
from vilod.core.fence import Fence
from vilod.jobs.cluster.link import VARIABLE, Cluster
from vilod.media.objects import ObjectPath, located
from vilod.project.records import Settings
from vilod.store.cache import Cache
from vilod.store.database import FILE_NAME, Database
from vilod.store.mirror import Mirror
from vilod.store.schema import AuthorRow, ImageRow, ProjectRow

Location = str | os.PathLike[str]
Part = Literal["labels", "map", "predictions", "suggestions", "objects"]


class Workspace:
    def __init__(self, folder: Path, author: str | None = None) -> None:
        self.folder = folder.resolve()
        if self.folder.is_file():
            raise VilodError(f"{folder} is a file. A project needs a folder.")
        if any("\ud800" <= letter <= "\udfff" for letter in str(self.folder)):
            raise VilodError(f"The path {str(self.folder)!r} is not valid UTF-8. Choose another.")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise VilodError(f"Can't create a project in {folder}: {error.strerror}.") from error
        self._home = self.folder.as_uri() + "/"
        self.db = Database(self.folder / FILE_NAME)
        self.columns = Mirror(self.db, self.folder).read
        """What is known of every image, as arrays."""
        self.cache = Cache()
        self.cluster = Cluster(address) if (address := os.environ.get(VARIABLE)) else None
        self.fence: Callable[[], Fence] = Fence
        """Where users' paths may lead at present. A team's server narrows it."""
        self.id = self._ensure(
            select(ProjectRow), ProjectRow(name=self.folder.name, folder=str(self.folder))
        )
        self._sign(author or _login())

    def close(self) -> None:
        self.db.close()

    def acting_as(self, author: str) -> Self:
        twin = copy.copy(self)
        twin._sign(author)
        return twin

    def _sign(self, author: str) -> None:
        self.author = author
        self.author_id = self._ensure(
            select(AuthorRow).filter_by(name=author), AuthorRow(name=author)
        )

    def row(self, session: Session) -> ProjectRow:
        return session.get_one(ProjectRow, self.id)

    def settings(self) -> Settings:
        with self.db.read() as session:
            return Settings(**self.row(session).settings)

    def touch(self, session: Session, part: Part) -> None:
        """Tells open pages that a part of the project has changed."""
        serial = getattr(ProjectRow, f"{part}_serial")
        session.execute(update(ProjectRow).filter_by(id=self.id).values({serial: serial + 1}))

    def image(self, session: Session, image_id: int) -> ImageRow:
        image = session.get(ImageRow, image_id)
        if image is None or image.project_id != self.id:
            raise NotFoundError(f"The project has no image {image_id}.")
        return image

    def uri(self, path: Path) -> str:
        """Where an absolute path points. Files in the project's folder move with it."""
        uri = path.as_uri()
        return "project:" + uri.removeprefix(self._home) if uri.startswith(self._home) else uri

    def path(self, uri: str) -> Path:
        scheme, _, location = uri.partition(":")
        if scheme == "project":
            return self.folder / url2pathname(location)
        if scheme == "s3":
            return ObjectPath.stored(uri)
        return Path(url2pathname(location))

    def _ensure[Named: (ProjectRow, AuthorRow)](self, query: Select[Named], new: Named) -> int:
        # Reading comes first, so that opening a project does not wait for a long import.
        with self.db.read() as session:
            row = session.scalar(query)
        if row is None:
            with self.db.write() as session:
                row = session.scalar(query) or new
                session.add(row)
        return row.id


def source_at(location: Location) -> Path:
    """Where a user says that images are: on this machine, or in a bucket."""
    return located(str(location)) if is_url(str(location)) else absolute(location)


def absolute(location: Location) -> Path:
    """Any path that a user gives, as an absolute one."""
    if is_url(str(location)):
        raise VilodError(ONLY_LOCAL)
    if "\0" in str(location):
        raise VilodError("A path can't hold a null character.")
    # Unlike `Path.expanduser`, this leaves a name such as `~draft` as it is.
    return Path(os.path.expanduser(location)).absolute()  # noqa: PTH111


def existing(folder: Path) -> Path:
    """For a server: opening would start a new project where a disk is merely not mounted."""
    if not (folder / FILE_NAME).is_file():
        raise VilodError(f"There is no project in {folder}.")
    return folder


def _login() -> str:
    try:
        return getpass.getuser()
    except KeyError, OSError:  # A container may run under an id that has no name.
        return "user"
