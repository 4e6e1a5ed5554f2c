"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "background",
        sa.Column("owner", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("owner"),
    )
    op.create_table(
        "heartbeat",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("beat_at", sa.DateTime(), nullable=False),
        sa.Column("gaps", sa.JSON(), nullable=False),
        sa.Column("pruned_at", sa.DateTime(), nullable=True),
        sa.Column("model_error", sa.String(), nullable=False),
        sa.Column("model_failing_since", sa.DateTime(), nullable=True),
        sa.Column("operator_error", sa.String(), nullable=False),
        sa.Column("operator_retry_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "lookup",
        sa.Column("identifier", sa.String(), nullable=False),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("identifier"),
    )
    op.create_table(
        "paper",
        sa.Column("key", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("work", sa.Integer(), nullable=False),
        sa.Column("owner", sa.Integer(), nullable=False),
        sa.Column("text_hash", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("abstract", sa.String(), nullable=False),
        sa.Column("authors", sa.JSON(), nullable=False),
        sa.Column("url", sa.String(), nullable=False),
        sa.Column("identifiers", sa.JSON(), nullable=False),
        sa.Column("venue", sa.String(), nullable=False),
        sa.Column("issn", sa.String(), nullable=False),
        sa.Column("year", sa.Integer(), nullable=True),
        sa.Column("categories", sa.JSON(), nullable=False),
        sa.Column("published_as", sa.String(), nullable=False),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.Column("stored_at", sa.DateTime(), nullable=False),
        sa.Column("news_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index(op.f("ix_paper_news_at"), "paper", ["news_at"], unique=False)
    op.create_index(op.f("ix_paper_owner"), "paper", ["owner"], unique=False)
    op.create_index(op.f("ix_paper_text_hash"), "paper", ["text_hash"], unique=False)
    op.create_index(op.f("ix_paper_work"), "paper", ["work"], unique=False)
    op.create_table(
        "pruned",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("seen_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "reader",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("path", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("likes_state", sa.JSON(), nullable=False),
        sa.Column("overrides", sa.JSON(), nullable=False),
        sa.Column("last_list", sa.JSON(), nullable=False),
        sa.Column("link_salt", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "source",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("owner", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("label", sa.String(), nullable=False),
        sa.Column("position", sa.JSON(), nullable=False),
        sa.Column("succeeded_at", sa.DateTime(), nullable=True),
        sa.Column("error", sa.String(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("failing_since", sa.DateTime(), nullable=True),
        sa.Column("retry_at", sa.DateTime(), nullable=True),
        sa.Column("throttled", sa.Boolean(), nullable=False),
        sa.Column("loss", sa.String(), nullable=False),
        sa.Column("loss_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("owner", "key"),
    )
    op.create_table(
        "terms",
        sa.Column("text_hash", sa.String(), nullable=False),
        sa.Column("tokeniser", sa.String(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("text_hash", "tokeniser"),
    )
    op.create_table(
        "vector",
        sa.Column("text_hash", sa.String(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("text_hash", "model"),
    )
    op.create_table(
        "channel",
        sa.Column("reader", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("succeeded_at", sa.DateTime(), nullable=True),
        sa.Column("error", sa.String(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("failing_since", sa.DateTime(), nullable=True),
        sa.Column("retry_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["reader"], ["reader.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("reader", "name"),
    )
    op.create_table(
        "incident",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("reader", sa.Integer(), nullable=True),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.Column("reported", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["reader"], ["reader.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "last_good",
        sa.Column("reader", sa.Integer(), nullable=False),
        sa.Column("profile", sa.JSON(), nullable=False),
        sa.Column("saved_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["reader"], ["reader.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("reader"),
    )
    op.create_table(
        "listing",
        sa.Column("source", sa.Integer(), nullable=False),
        sa.Column("paper", sa.Integer(), nullable=False),
        sa.Column("seen_at", sa.DateTime(), nullable=False),
        sa.Column("listed_on", sa.Date(), nullable=False),
        sa.Column("date", sa.Date(), nullable=True),
        sa.Column("added", sa.Date(), nullable=True),
        sa.Column("given_id", sa.String(), nullable=False),
        sa.Column("entry_key", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["paper"], ["paper.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["source"], ["source.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("source", "paper"),
    )
    op.create_index("ix_listing_listed_on", "listing", ["source", "listed_on"], unique=False)
    op.create_index(op.f("ix_listing_paper"), "listing", ["paper"], unique=False)
    op.create_index("ix_listing_seen_at", "listing", ["source", "seen_at"], unique=False)
    op.create_table(
        "message",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("reader", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("label", sa.String(), nullable=False),
        sa.Column("notes", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["reader"], ["reader.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("reader", "key"),
    )
    op.create_table(
        "paper_name",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("owner", sa.Integer(), nullable=False),
        sa.Column("paper", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["paper"], ["paper.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("name", "owner", "paper"),
    )
    op.create_index(op.f("ix_paper_name_paper"), "paper_name", ["paper"], unique=False)
    op.create_table(
        "progress",
        sa.Column("reader", sa.Integer(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("state", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["reader"], ["reader.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("reader"),
    )
    op.create_table(
        "saved",
        sa.Column("reader", sa.Integer(), nullable=False),
        sa.Column("paper", sa.Integer(), nullable=False),
        sa.Column("saved_at", sa.DateTime(), nullable=False),
        sa.Column("done_at", sa.DateTime(), nullable=True),
        sa.Column("given_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["paper"],
            ["paper.key"],
        ),
        sa.ForeignKeyConstraint(["reader"], ["reader.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("reader", "paper"),
    )
    op.create_index(op.f("ix_saved_paper"), "saved", ["paper"], unique=False)
    op.create_table(
        "statement",
        sa.Column("reader", sa.Integer(), nullable=False),
        sa.Column("paper", sa.Integer(), nullable=False),
        sa.Column("voted", sa.Boolean(), nullable=False),
        sa.Column("stance", sa.String(), nullable=False),
        sa.Column("interest", sa.String(), nullable=False),
        sa.Column("stated_at", sa.DateTime(), nullable=False),
        sa.Column("added", sa.Date(), nullable=True),
        sa.Column("given_id", sa.String(), nullable=False),
        sa.Column("stand_in", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["paper"],
            ["paper.key"],
        ),
        sa.ForeignKeyConstraint(["reader"], ["reader.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("reader", "paper", "voted"),
    )
    op.create_index(op.f("ix_statement_paper"), "statement", ["paper"], unique=False)
    op.create_table(
        "delivery",
        sa.Column("message", sa.Integer(), nullable=False),
        sa.Column("channel", sa.String(), nullable=False),
        sa.Column("begun", sa.Boolean(), nullable=False),
        sa.Column("papers", sa.JSON(), nullable=False),
        sa.Column("done_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["message"], ["message.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("message", "channel"),
    )
    op.create_index(op.f("ix_delivery_done_at"), "delivery", ["done_at"], unique=False)
    op.create_table(
        "sent",
        sa.Column("message", sa.Integer(), nullable=False),
        sa.Column("paper", sa.Integer(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("given_id", sa.String(), nullable=False),
        sa.Column("verdict", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["message"], ["message.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["paper"],
            ["paper.key"],
        ),
        sa.PrimaryKeyConstraint("message", "paper"),
    )
    op.create_index(op.f("ix_sent_paper"), "sent", ["paper"], unique=False)
