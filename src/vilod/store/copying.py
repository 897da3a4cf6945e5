"""Every row of every table, from SQLite to PostgreSQL or back."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

from sqlalchemy import JSON, Connection, MetaData, Row, String, Table, event, func, select, text
from sqlalchemy.exc import DataError, IntegrityError

from vilod.core.errors import VilodError
from vilod.core.progress import Progress, silent
from vilod.store.backend import VERSION_TABLE

BATCH = 1_000


def copy(source: Connection, target: Connection, progress: Progress = silent) -> dict[str, int]:
    """Fills empty tables, and returns the number of rows in each."""
    to_sqlite = _is_sqlite(target)
    tables = _tables(target if to_sqlite else source)
    # A row may name a later row of its own table.
    defer = "PRAGMA defer_foreign_keys=ON" if to_sqlite else "SET CONSTRAINTS ALL DEFERRED"
    target.execute(text(defer))
    counts = {t.name: source.scalar(select(func.count()).select_from(t)) or 0 for t in tables}
    done = 0
    try:
        for table in (table for table in tables if counts[table.name]):
            for rows in _batches(source, table):
                progress("Copying rows", done, sum(counts.values()))
                target.execute(table.insert(), [row._asdict() for row in rows])
                done += len(rows)
        if not to_sqlite:
            target.execute(text("SET CONSTRAINTS ALL IMMEDIATE"))
    except (DataError, IntegrityError) as error:
        raise VilodError(f"A row can't be copied, so nothing was: {error.orig}") from error
    for table in tables:
        _carry_counter(source, target, table)
        if counts[table.name] > BATCH and not to_sqlite:
            # Or the first minute's queries are planned for empty tables.
            target.execute(text(f'ANALYZE "{table.name}"'))
    return counts


def compare(sqlite: Connection, postgres: Connection, progress: Progress = silent) -> None:
    """Reads both sides again, and fails on the first row that differs in any value."""
    tables = _tables(sqlite)
    for done, table in enumerate(tables):
        progress("Comparing rows", done, len(tables))
        sides = [chain.from_iterable(_batches(side, table)) for side in (sqlite, postgres)]
        for number, (old, new) in enumerate(zip_longest(*sides), 1):
            if old != new:
                raise VilodError(
                    f"Row {number:,} of the table {table.name} differs in PostgreSQL, "
                    "so nothing was moved."
                )


def drop_tables(sqlite: Connection) -> None:
    for name in (*(table.name for table in reversed(_tables(sqlite))), VERSION_TABLE):
        sqlite.execute(text(f'DROP TABLE "{name}"'))


def _tables(sqlite: Connection) -> list[Table]:
    """Read from the file, so that this serves any database, and no table can be forgotten."""
    metadata = MetaData()

    @event.listens_for(metadata, "column_reflect")
    def leave_json_as_text(_: object, __: object, column: dict[str, Any]) -> None:
        if isinstance(column["type"], JSON):
            column["type"] = String()

    metadata.reflect(sqlite, only=lambda name, _: name != VERSION_TABLE)
    return metadata.sorted_tables


def _batches(connection: Connection, table: Table) -> Iterator[Sequence[Row[Any]]]:
    query = select(table).order_by(*(table.primary_key.columns or table.columns))
    with connection.execute(query.execution_options(yield_per=BATCH)) as result:
        yield from result.partitions()


def _carry_counter(source: Connection, target: Connection, table: Table) -> None:
    """The id of a deleted row is not given out again."""
    if (column := table.autoincrement_column) is None:
        return
    highest = source.scalar(select(func.max(column))) or 0
    sequence = func.pg_get_serial_sequence(table.name, column.name)
    if _is_sqlite(target):
        last = source.scalar(select(func.pg_sequence_last_value(sequence)))
        if last and _has_counters(target):
            values = {"name": table.name, "last": max(last, highest)}
            target.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
            target.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
    else:
        counter = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        last = source.scalar(counter, {"name": table.name}) if _has_counters(source) else 0
        if last := max(last or 0, highest):
            target.execute(select(func.setval(sequence, last)))


def _has_counters(sqlite: Connection) -> bool:
    return bool(sqlite.scalar(text("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'")))


def _is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"
