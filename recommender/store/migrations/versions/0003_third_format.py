"""The third format."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("channel", sa.Column("position", sa.JSON(), nullable=False, server_default="{}"))
    op.create_table(
        "copy",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("reader", sa.Integer(), nullable=False, index=True),
        sa.Column("channel", sa.String(), nullable=False),
        sa.Column("sent_at", sa.DateTime(), nullable=False),
        sa.Column("papers", sa.JSON(), nullable=False),
        sa.Column("recipient", sa.String(), nullable=False),
        sa.Column("reply_to", sa.JSON(), nullable=False),
        sa.Column("thread", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["reader"], ["reader.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("name"),
    )
    _add_actions()
    op.add_column("paper", sa.Column("references", sa.JSON(), nullable=False, server_default="[]"))


def _add_actions() -> None:
    op.create_table(
        "action",
        sa.Column("reader", sa.Integer(), nullable=False),
        sa.Column("paper", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["reader"], ["reader.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["paper"], ["paper.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("reader", "paper", "kind"),
    )
    op.create_index("ix_action_paper", "action", ["paper"])
    op.execute(
        """INSERT INTO action (reader, paper, kind, at)
        SELECT message.reader, sent.paper, 'mark read', max(sent.seen_at)
        FROM sent JOIN message ON message.id = sent.message
        WHERE sent.seen_at IS NOT NULL GROUP BY message.reader, sent.paper"""
    )
