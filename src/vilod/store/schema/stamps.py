"""Telling which rows have changed since a reader last looked, whoever changed them."""

import secrets
from typing import Any

from sqlalchemy import (
    BigInteger,
    Connection,
    Delete,
    Engine,
    TextClause,
    column,
    event,
    select,
    table,
    text,
    true,
    update,
)
from sqlalchemy.orm import MappedColumn, mapped_column

REMOVALS = 2**24
"""An epoch's remainder by this counts the removals. The rest of it is drawn at random."""


def stamp_of(name: str) -> MappedColumn[int]:
    """A column that each insert and update sets above all others in its table.

    That is an order in time, as a database has one writer at a time.
    """
    higher = _higher(name)
    return mapped_column(
        BigInteger, default=higher, onupdate=higher, server_default="0", index=True, deferred=True
    )


def _higher(name: str) -> TextClause:
    return text(f"(SELECT coalesce(max(stamp), 0) + 1 FROM {name})")


def new_epoch() -> int:
    return secrets.randbits(38) * REMOVALS


def same_stamps(epoch: int, other: int) -> bool:
    """Whether the stamps of one epoch go on in the other, though rows may be gone."""
    return epoch // REMOVALS == other // REMOVALS


@event.listens_for(Engine, "before_execute")
def _note_removal(connection: Connection, statement: object, *_: Any) -> None:
    """A deleted row leaves no stamp, so the epoch tells of it."""
    if not isinstance(statement, Delete) or "stamp" not in statement.table.c:
        return
    if _any_key(connection, statement, doomed=True) is not None:
        projects = table("projects", column("epoch"))
        epoch = projects.c.epoch + 1 if _stamp_a_survivor(connection, statement) else new_epoch()
        connection.execute(update(projects).values(epoch=epoch))


def _stamp_a_survivor(connection: Connection, removal: Delete) -> bool:
    """Or the highest stamp could go with its row, and be given out again."""
    (key,) = removal.table.primary_key
    if (survivor := _any_key(connection, removal, doomed=False)) is not None:
        renewal = update(removal.table).where(key == survivor)
        connection.execute(renewal.values(stamp=_higher(removal.table.description)))
    return survivor is not None


def _any_key(connection: Connection, removal: Delete, doomed: bool) -> int | None:
    chosen = true() if removal.whereclause is None else removal.whereclause
    keys = select(*removal.table.primary_key).where(chosen if doomed else ~chosen)
    return connection.scalar(keys.limit(1))
