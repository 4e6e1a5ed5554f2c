"""The third format."""

import sqlalchemy as sa
from alembic import op

from recommender.paper import Paper
from recommender.store import fulltext, matching
from recommender.store.database import Session, chunks

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    notes = sa.Column("public_notes", sa.JSON(), nullable=False, server_default="[]")
    op.add_column("message", notes)
    op.add_column("reader", sa.Column("traits", sa.JSON(), nullable=False, server_default="[]"))
    _name_papers_by_title_start()
    op.create_table(
        "page",
        sa.Column("paper", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("read_at", sa.DateTime(), nullable=False),
        sa.Column("is_missing", sa.Boolean(), nullable=False),
        sa.Column("image_url", sa.String(), nullable=False),
        sa.Column("image", sa.LargeBinary(), nullable=False),
        sa.Column("caption", sa.String(), nullable=False),
        sa.Column("may_share", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["paper"], ["paper.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("paper"),
    )
    _index_papers()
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
    op.drop_column("sent", "seen_at")


def _name_papers_by_title_start() -> None:
    """So that a title that is cut short also finds a paper that was sent before the upgrade."""
    key, owner = sa.column("key", sa.Integer), sa.column("owner", sa.Integer)
    paper = sa.table("paper", key, owner, sa.column("title"), sa.column("authors", sa.JSON))
    names = sa.table("paper_name", *map(sa.column, ("name", "owner", "paper")))
    connection = op.get_bind()
    for keys in chunks(connection.scalars(sa.select(paper.c.key)).all()):
        rows = [
            {"name": name, "owner": row.owner, "paper": row.key}
            for row in connection.execute(sa.select(paper).where(key.in_(keys)))
            for name in matching.title_start_keys(
                Paper(title=row.title, authors=tuple(row.authors))
            )
        ]
        if rows:
            connection.execute(sa.insert(names), rows)


def _index_papers() -> None:
    """Enter every paper into the full-text index, whose terms are made differently now."""
    texts = (sa.column(name, sa.String) for name in ("title", "abstract", "url"))
    paper = sa.table("paper", sa.column("key", sa.Integer), *texts, sa.column("authors", sa.JSON))
    connection = op.get_bind()
    with Session(connection) as db:
        for keys in chunks(connection.scalars(sa.select(paper.c.key).order_by("key")).all()):
            rows = connection.execute(sa.select(paper).where(paper.c.key.in_(keys)))
            papers = {
                key: Paper(title=title, abstract=abstract, url=url, authors=tuple(authors))
                for key, title, abstract, url, authors in rows
            }
            fulltext.index(db, papers)
