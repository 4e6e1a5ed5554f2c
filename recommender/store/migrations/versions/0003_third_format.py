"""The third format."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("paper", sa.Column("references", sa.JSON(), nullable=False, server_default="[]"))
