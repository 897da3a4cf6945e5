"""Rows in the order that SQLite gives them in.

PostgreSQL returns rows as they lie on disk, where an updated row moves. Without this, a list
would reshuffle after an edit, and a seeded choice would not repeat.
"""

from typing import Any

from sqlalchemy import Column, ColumnElement, Label, Select, UnaryExpression
from sqlalchemy.dialects.postgresql.psycopg import PGCompiler_psycopg
from sqlalchemy.sql import operators


class OrderingCompiler(PGCompiler_psycopg):
    def translate_select_structure(self, query: Select[Any], **_: Any) -> Select[Any]:
        """Makes the primary keys the last sort keys of an outermost query for plain rows."""
        if self.stack or query._group_by_clauses or query._distinct:
            return query
        columns = (c.element if isinstance(c, Label) else c for c in query.selected_columns)
        tables = dict.fromkeys(c.table for c in columns if isinstance(c, Column))
        order = [_nulls_lowest(key) for key in query._order_by_clauses]
        order += [key for table in tables for key in table.primary_key]
        return query.order_by(None).order_by(*order) if order else query


def _nulls_lowest(key: ColumnElement[Any]) -> ColumnElement[Any]:
    direction = key.modifier if isinstance(key, UnaryExpression) else None
    column = key.element if direction in (operators.asc_op, operators.desc_op) else key
    if not (isinstance(column, Column) and column.nullable):
        return key
    return key.nulls_last() if direction is operators.desc_op else key.nulls_first()
