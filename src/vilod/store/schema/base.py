"""What all tables share."""

from typing import Any, ClassVar, Literal

from sqlalchemy import JSON, Double, MetaData, String
from sqlalchemy.orm import DeclarativeBase


class Row(DeclarativeBase):
    # SQLite can only alter constraints that have a name.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        float: Double,
        dict[str, Any]: JSON,
        list[int]: JSON,
        list[str]: JSON,
        Literal: String,
    }
