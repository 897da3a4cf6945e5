"""Stamps, which tell the rows that have changed, and the working set."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for table in ("images", "points", "predictions"):
        op.add_column(
            table, sa.Column("stamp", sa.BigInteger(), server_default="0", nullable=False)
        )
        op.create_index(op.f(f"ix_{table}_stamp"), table, ["stamp"])
    op.add_column(
        "projects", sa.Column("epoch", sa.BigInteger(), server_default="0", nullable=False)
    )
    op.create_table(
        "working_sets",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("image_ids", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_working_sets_project_id")
        ),
        sa.PrimaryKeyConstraint("project_id", name=op.f("pk_working_sets")),
    )
