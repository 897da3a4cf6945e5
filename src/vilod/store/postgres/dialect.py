"""SQLite's types in PostgreSQL, so that no table or query has to know which of them it is on.

Integers have 64 bits. Text has any length, may hold NUL, and is ordered by its bytes whatever the
server's locale. JSON is text, as PostgreSQL's own types refuse NaN. A NaN in a column is NULL.
"""

import re
from typing import Any, Protocol

from sqlalchemy import JSON, Column, Float, ForeignKeyConstraint, String
from sqlalchemy.dialects import postgresql
from sqlalchemy.dialects.postgresql.base import PGDDLCompiler, PGTypeCompiler
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg

from vilod.store.postgres.ordering import OrderingCompiler

# NUL is stored as 1 1, and 1 as 1 2, which keeps both equality and order.
_ESCAPED = re.compile("\x01([\x01\x02])")


class Processor(Protocol):
    def __call__(self, value: Any) -> Any: ...


def _escape(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return value.replace("\x01", "\x01\x02").replace("\0", "\x01\x01")


def _unescape(value: Any) -> Any:
    if isinstance(value, str) and "\x01" in value:
        return _ESCAPED.sub(lambda found: chr(ord(found[1]) - 1), value)
    return value


class _Text(String):
    render_bind_cast = True

    def bind_processor(self, dialect: Any) -> Processor:
        return _escape

    def result_processor(self, dialect: Any, coltype: Any) -> Processor:
        return _unescape


class _Float(Float[float]):
    def bind_processor(self, dialect: Any) -> Processor:
        return lambda value: value if value == value else None


class _Types(PGTypeCompiler):
    def visit_INTEGER(self, type_: Any, **_: Any) -> str:
        return "BIGINT"

    def visit_VARCHAR(self, type_: Any, **options: Any) -> str:
        return 'TEXT COLLATE "C"' if isinstance(options.get("type_expression"), Column) else "TEXT"

    visit_TEXT = visit_JSON = visit_VARCHAR


class _Definitions(PGDDLCompiler):
    def get_column_specification(self, column: Column[Any], **options: Any) -> str:
        return super().get_column_specification(column, **options).replace(" SERIAL", " BIGSERIAL")

    def define_constraint_deferrability(self, constraint: Any) -> str:
        return " DEFERRABLE" if isinstance(constraint, ForeignKeyConstraint) else ""


class Dialect(PGDialect_psycopg):
    supports_statement_cache = True
    supports_native_json_serialization = supports_native_json_deserialization = False
    type_compiler_cls = _Types
    statement_compiler = OrderingCompiler
    ddl_compiler = _Definitions
    colspecs = {  # noqa: RUF012
        **{k: v for k, v in PGDialect_psycopg.colspecs.items() if k not in (JSON, postgresql.JSON)},
        String: _Text,
        Float: _Float,
    }
