"""The first format."""

import sqlalchemy as sa
from alembic import op

from recommender.store.migrations import part_of

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "background",
        sa.Column("owner", sa.Integer(), autoincrement=False, primary_key=True),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "heartbeat",
        sa.Column("id", sa.Integer(), autoincrement=False, primary_key=True),
        sa.Column("beat_at", sa.DateTime(), nullable=False),
        sa.Column("gaps", sa.JSON(), nullable=False),
        sa.Column("pruned_at", sa.DateTime(), nullable=True),
        sa.Column("model_error", sa.String(), nullable=False),
        sa.Column("model_failing_since", sa.DateTime(), nullable=True),
        sa.Column("operator_error", sa.String(), nullable=False),
        sa.Column("operator_retry_at", sa.DateTime(), nullable=True),
    )
    op.create_table(
        "lookup",
        sa.Column("identifier", sa.String(), primary_key=True),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "paper",
        sa.Column("key", sa.Integer(), autoincrement=False, primary_key=True),
        sa.Column("work", sa.Integer(), nullable=False, index=True),
        sa.Column("owner", sa.Integer(), nullable=False, index=True),
        sa.Column("text_hash", sa.String(), nullable=False, index=True),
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
        sa.Column("news_at", sa.DateTime(), nullable=True, index=True),
    )
    op.create_table(
        "pruned",
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("seen_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "reader",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("path", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("likes_state", sa.JSON(), nullable=False),
        sa.Column("overrides", sa.JSON(), nullable=False),
        sa.Column("last_list", sa.JSON(), nullable=False),
        sa.Column("link_salt", sa.String(), nullable=False),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "source",
        sa.Column("id", sa.Integer(), primary_key=True),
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
        sa.UniqueConstraint("owner", "key"),
    )
    op.create_table(
        "terms",
        sa.Column("text_hash", sa.String(), primary_key=True),
        sa.Column("tokeniser", sa.String(), primary_key=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "vector",
        sa.Column("text_hash", sa.String(), primary_key=True),
        sa.Column("model", sa.String(), primary_key=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "channel",
        sa.Column("reader", sa.Integer(), part_of("reader.id"), primary_key=True),
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("succeeded_at", sa.DateTime(), nullable=True),
        sa.Column("error", sa.String(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("failing_since", sa.DateTime(), nullable=True),
        sa.Column("retry_at", sa.DateTime(), nullable=True),
    )
    op.create_table(
        "incident",
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("reader", sa.Integer(), part_of("reader.id"), nullable=True),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.Column("reported", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "last_good",
        sa.Column("reader", sa.Integer(), part_of("reader.id"), primary_key=True),
        sa.Column("profile", sa.JSON(), nullable=False),
        sa.Column("saved_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "listing",
        sa.Column("source", sa.Integer(), part_of("source.id"), primary_key=True),
        sa.Column("paper", sa.Integer(), part_of("paper.key"), primary_key=True, index=True),
        sa.Column("seen_at", sa.DateTime(), nullable=False),
        sa.Column("listed_on", sa.Date(), nullable=False),
        sa.Column("date", sa.Date(), nullable=True),
        sa.Column("added", sa.Date(), nullable=True),
        sa.Column("given_id", sa.String(), nullable=False),
        sa.Column("entry_key", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
    )
    op.create_index("ix_listing_listed_on", "listing", ["source", "listed_on"], unique=False)
    op.create_index("ix_listing_seen_at", "listing", ["source", "seen_at"], unique=False)
    op.create_table(
        "message",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("reader", sa.Integer(), part_of("reader.id"), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("label", sa.String(), nullable=False),
        sa.Column("notes", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.UniqueConstraint("reader", "key"),
    )
    op.create_table(
        "paper_name",
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("owner", sa.Integer(), primary_key=True),
        sa.Column("paper", sa.Integer(), part_of("paper.key"), primary_key=True, index=True),
    )
    op.create_table(
        "progress",
        sa.Column("reader", sa.Integer(), part_of("reader.id"), primary_key=True),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("state", sa.JSON(), nullable=False),
    )
    op.create_table(
        "saved",
        sa.Column("reader", sa.Integer(), part_of("reader.id"), primary_key=True),
        sa.Column("paper", sa.Integer(), sa.ForeignKey("paper.key"), primary_key=True, index=True),
        sa.Column("saved_at", sa.DateTime(), nullable=False),
        sa.Column("done_at", sa.DateTime(), nullable=True),
        sa.Column("given_id", sa.String(), nullable=False),
    )
    op.create_table(
        "statement",
        sa.Column("reader", sa.Integer(), part_of("reader.id"), primary_key=True),
        sa.Column("paper", sa.Integer(), sa.ForeignKey("paper.key"), primary_key=True, index=True),
        sa.Column("voted", sa.Boolean(), primary_key=True),
        sa.Column("stance", sa.String(), nullable=False),
        sa.Column("interest", sa.String(), nullable=False),
        sa.Column("stated_at", sa.DateTime(), nullable=False),
        sa.Column("added", sa.Date(), nullable=True),
        sa.Column("given_id", sa.String(), nullable=False),
        sa.Column("stand_in", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "delivery",
        sa.Column("message", sa.Integer(), part_of("message.id"), primary_key=True),
        sa.Column("channel", sa.String(), primary_key=True),
        sa.Column("begun", sa.Boolean(), nullable=False),
        sa.Column("papers", sa.JSON(), nullable=False),
        sa.Column("done_at", sa.DateTime(), nullable=True, index=True),
    )
    op.create_table(
        "sent",
        sa.Column("message", sa.Integer(), part_of("message.id"), primary_key=True),
        sa.Column("paper", sa.Integer(), sa.ForeignKey("paper.key"), primary_key=True, index=True),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("given_id", sa.String(), nullable=False),
        sa.Column("verdict", sa.JSON(), nullable=False),
    )
