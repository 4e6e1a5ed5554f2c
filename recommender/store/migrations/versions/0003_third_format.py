"""The third format."""

import sqlalchemy as sa
from alembic import op

from recommender.paper import Paper
from recommender.store import fulltext, matching
from recommender.store.database import Session, chunks
from recommender.store.migrations import part_of

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    notes = sa.Column("public_notes", sa.JSON(), nullable=False, server_default="[]")
    op.add_column("message", notes)
    op.add_column("reader", sa.Column("traits", sa.JSON(), nullable=False, server_default="[]"))
    op.create_table(
        "page",
        sa.Column("paper", sa.Integer(), part_of("paper.key"), primary_key=True),
        sa.Column("read_at", sa.DateTime(), nullable=False),
        sa.Column("is_missing", sa.Boolean(), nullable=False),
        sa.Column("image_url", sa.String(), nullable=False),
        sa.Column("image", sa.LargeBinary(), nullable=False),
        sa.Column("caption", sa.String(), nullable=False),
        sa.Column("may_share", sa.Boolean(), nullable=False),
    )
    _index_papers()
    op.add_column("channel", sa.Column("position", sa.JSON(), nullable=False, server_default="{}"))
    op.create_table(
        "copy",
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("reader", sa.Integer(), part_of("reader.id"), nullable=False, index=True),
        sa.Column("channel", sa.String(), nullable=False),
        sa.Column("sent_at", sa.DateTime(), nullable=False),
        sa.Column("papers", sa.JSON(), nullable=False),
        sa.Column("recipient", sa.String(), nullable=False),
        sa.Column("reply_to", sa.JSON(), nullable=False),
        sa.Column("thread", sa.String(), nullable=False),
    )
    _add_actions()
    op.add_column("paper", sa.Column("references", sa.JSON(), nullable=False, server_default="[]"))


def _add_actions() -> None:
    op.create_table(
        "action",
        sa.Column("reader", sa.Integer(), part_of("reader.id"), primary_key=True),
        sa.Column("paper", sa.Integer(), part_of("paper.key"), primary_key=True, index=True),
        sa.Column("kind", sa.String(), primary_key=True),
        sa.Column("at", sa.DateTime(), nullable=False),
    )
    op.execute(
        """INSERT INTO action (reader, paper, kind, at)
        SELECT message.reader, sent.paper, 'mark read', max(sent.seen_at)
        FROM sent JOIN message ON message.id = sent.message
        WHERE sent.seen_at IS NOT NULL GROUP BY message.reader, sent.paper"""
    )
    op.drop_column("sent", "seen_at")


def _index_papers() -> None:
    """Enter every paper into the full-text index anew, and name it by the start of its title.

    A title that is cut short then also finds a paper that was sent before the upgrade.
    """
    texts = (sa.column(name, sa.String) for name in ("title", "abstract", "url"))
    numbers = (sa.column(name, sa.Integer) for name in ("key", "owner"))
    paper = sa.table("paper", *numbers, *texts, sa.column("authors", sa.JSON))
    names = sa.table("paper_name", *map(sa.column, ("name", "owner", "paper")))
    connection = op.get_bind()
    with Session(connection) as db:
        for keys in chunks(connection.scalars(sa.select(paper.c.key).order_by("key")).all()):
            rows = connection.execute(sa.select(paper).where(paper.c.key.in_(keys))).all()
            papers = {
                key: Paper(title=title, abstract=abstract, url=url, authors=tuple(authors))
                for key, _, title, abstract, url, authors in rows
            }
            fulltext.index(db, papers)
            starts = [
                {"name": name, "owner": row.owner, "paper": row.key}
                for row in rows
                for name in matching.title_start_keys(papers[row.key])
            ]
            if starts:
                connection.execute(sa.insert(names), starts)
