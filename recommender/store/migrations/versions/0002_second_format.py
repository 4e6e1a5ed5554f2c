"""The second format."""

import sqlalchemy as sa
from alembic import op

from recommender.store.migrations import part_of

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("reader", sa.Column("web", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("delivery", sa.Column("ahead", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("sent", sa.Column("seen_at", sa.DateTime(), nullable=True))
    for name in ("pdf_url", "code_url"):
        op.add_column("paper", sa.Column(name, sa.String(), nullable=False, server_default=""))
    _add_full_text_index()
    op.create_table(
        "interests",
        sa.Column("reader", sa.Integer(), part_of("reader.id"), primary_key=True),
        sa.Column("made_from", sa.String(), nullable=False),
        sa.Column("interests", sa.JSON(), nullable=False),
    )
    op.create_table(
        "summary",
        sa.Column("text_hash", sa.String(), primary_key=True),
        sa.Column("author", sa.String(), primary_key=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )


SQLITE_INDEX = (
    """CREATE VIRTUAL TABLE paper_index_fts USING fts5(
        terms, content=paper_index, content_rowid=paper, detail=none, columnsize=0,
        tokenize="ascii tokenchars ':'")""",
    """CREATE TRIGGER paper_index_insert AFTER INSERT ON paper_index BEGIN
        INSERT INTO paper_index_fts (rowid, terms) VALUES (new.paper, new.terms);
    END""",
    """CREATE TRIGGER paper_index_delete AFTER DELETE ON paper_index BEGIN
        INSERT INTO paper_index_fts (paper_index_fts, rowid, terms)
        VALUES ('delete', old.paper, old.terms);
    END""",
)
POSTGRESQL_INDEX = (
    """CREATE INDEX paper_index_fts ON paper_index
        USING gin (array_to_tsvector(string_to_array(terms, ' ')))""",
)


def _add_full_text_index() -> None:
    """The next revision fills it."""
    op.create_table(
        "paper_index",
        sa.Column("paper", sa.Integer(), part_of("paper.key"), primary_key=True),
        sa.Column("terms", sa.String(), nullable=False),
    )
    connection = op.get_bind()
    for statement in SQLITE_INDEX if connection.dialect.name == "sqlite" else POSTGRESQL_INDEX:
        connection.exec_driver_sql(statement)
