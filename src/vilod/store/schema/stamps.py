"""Telling which rows have changed since a reader last looked, whoever changed them."""

import secrets
from typing import Any

from sqlalchemy import BigInteger, Connection, Delete, Engine, column, event, table, text, update
from sqlalchemy.orm import MappedColumn, mapped_column


def stamp_of(name: str) -> MappedColumn[int]:
    """A column that each insert and update sets above all others in its table.

    That is an order in time, as a database has one writer at a time.
    """
    higher = text(f"(SELECT coalesce(max(stamp), 0) + 1 FROM {name})")
    return mapped_column(
        BigInteger, default=higher, onupdate=higher, server_default="0", index=True, deferred=True
    )


def new_epoch() -> int:
    return secrets.randbits(62)


@event.listens_for(Engine, "before_execute")
def _note_removal(connection: Connection, statement: object, *_: Any) -> None:
    # A deleted row leaves no stamp, so its table has to be read again.
    if isinstance(statement, Delete) and "stamp" in statement.table.c:
        connection.execute(update(table("projects", column("epoch"))).values(epoch=new_epoch()))
