"""A class can be deleted."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("classes", sa.Column("deleted_after", sa.Integer(), nullable=True))
