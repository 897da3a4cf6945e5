"""The keys of the prediction endpoint. One opens nothing else."""

import math
import secrets
import time

from sqlalchemy import select

from vilod.core.errors import NotFoundError, SignInError, ThrottledError, VilodError
from vilod.core.keys import digest
from vilod.core.names import is_text, plain_name
from vilod.project.serving.endpoint import read_endpoint
from vilod.project.serving.records import (
    NewPredictionKey,
    PredictionKey,
)
from vilod.project.workspace import Workspace
from vilod.store.schema import EndpointKeyRow

MAX_NAME = 100
MINUTE = 60


class Keys:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def all(self) -> list[PredictionKey]:
        with self._workspace.db.read() as session:
            rows = session.scalars(select(EndpointKeyRow).order_by(EndpointKeyRow.id))
            return [PredictionKey.model_validate(row, from_attributes=True) for row in rows]

    def add(self, name: str) -> NewPredictionKey:
        """`name` says who uses it."""
        name, key = plain_name(name), f"vilod-predict-{secrets.token_urlsafe(24)}"
        if not (0 < len(name) <= MAX_NAME and is_text(name)):
            raise VilodError(f"A key's name is plain text of 1 to {MAX_NAME} characters.")
        row = EndpointKeyRow(name=name, digest=digest(key))
        with self._workspace.db.write() as session:
            session.add(row)
        return NewPredictionKey(
            **vars(PredictionKey.model_validate(row, from_attributes=True)), key=key
        )

    def revoke(self, key_id: int) -> None:
        with self._workspace.db.write() as session:
            if (row := session.get(EndpointKeyRow, key_id)) is None:
                raise NotFoundError(f"The project has no key {key_id}.")
            session.delete(row)

    def admit(self, key: str) -> None:
        """Counts a request against its key, or refuses it."""
        most = read_endpoint(self._workspace)[1].per_minute
        query = select(EndpointKeyRow).filter_by(digest=digest(key))
        # A refused request must not take the write lock from those who label.
        with self._workspace.db.read() as session:
            _checked(session.scalar(query), most)
        with self._workspace.db.write() as session:
            row = _checked(session.scalar(query), most)
            row.last_used = now = time.time()
            if not 0 <= now - row.minute_began < MINUTE:
                row.minute_began, row.minute_requests = now, 0
            row.minute_requests += 1
            row.requests += 1


def _checked(row: EndpointKeyRow | None, most: int) -> EndpointKeyRow:
    if row is None:
        raise SignInError("Send a prediction key of this project: `Authorization: Bearer KEY`.")
    left = row.minute_began + MINUTE - time.time()
    if 0 < left <= MINUTE and row.minute_requests >= most:
        message = f"This key is over its limit of {most:,} requests a minute."
        raise ThrottledError(message, math.ceil(left))
    return row
