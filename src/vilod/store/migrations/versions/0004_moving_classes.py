"""A class is deleted and restored in turns."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("classes", sa.Column("moving_after", sa.Integer(), nullable=True))
