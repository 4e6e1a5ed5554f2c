"""What a released version stored opens whole. The files in released/ are never made again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
import sqlalchemy as sa

from recommender.reader import unread
from recommender.reader.feedback import PaperList, papers_on, stored_feedback
from recommender.reader.library import sync_library
from recommender.reader.transfer import import_json
from recommender.settings import load_settings
from recommender.store import outbox
from recommender.workspace import Workspace
from tests.support.shelf import reader_of

RELEASED = Path(__file__).with_name("released")
SHELVES = {
    "saved": {"arxiv:2606.30002"},
    "done": {"arxiv:2606.30003"},
    "liked": {"arxiv:2606.10000", "arxiv:2606.30001"},
    "disliked": {"arxiv:2606.20001"},
    "sent": {"arxiv:2606.10002", "arxiv:2606.10003", "arxiv:2606.10004"},
}


@pytest.fixture(params=sorted(RELEASED.glob("store-*")), ids=lambda file: file.name)
def released_store(request, tmp_path, monkeypatch):
    """Puts a released store where the program looks, and gives its address for SQLAlchemy."""
    if request.param.suffix == ".sqlite3":
        monkeypatch.delenv("RECOMMEND_DATABASE_URL", raising=False)
        (tmp_path / "data").mkdir()
        return f"sqlite:///{shutil.copy(request.param, tmp_path / 'data/store.sqlite3')}"
    url = request.getfixturevalue("postgres_url")
    with psycopg.connect(url) as connection:
        connection.execute(request.param.read_bytes())
    monkeypatch.setenv("RECOMMEND_DATABASE_URL", url)
    return url.replace("postgresql:", "postgresql+psycopg:")


def shelves(workspace, reader):
    found = {shelf.value: papers_on(workspace, reader, shelf) for shelf in PaperList}
    assert all(one.paper.title and one.paper.abstract for some in found.values() for one in some)
    return {name: {one.paper.id for one in some} for name, some in found.items()}


def rows(engine, tables):
    """Without `sent.seen_at`, which becomes a mark of its own."""
    queries = {
        one.name: sa.select(*(column for column in one.c if str(column) != "sent.seen_at"))
        for one in tables
    }
    with engine.connect() as connection:
        return {name: sorted(map(repr, connection.execute(one))) for name, one in queries.items()}


def test_opening_a_released_store_keeps_every_row(released_store):
    engine, schema = sa.create_engine(released_store, poolclass=sa.NullPool), sa.MetaData()
    schema.reflect(engine)
    made_anew = ("alembic_version", "paper_index")
    tables = [table for name, table in schema.tables.items() if not name.startswith(made_anew)]
    before = rows(engine, tables)
    with Workspace(load_settings(offline=True)) as workspace, workspace.store.read():
        assert rows(engine, tables) == before
    assert sum(map(len, before.values())) > 100


def test_a_paper_that_was_seen_in_the_inbox_stays_read(tmp_path, monkeypatch):
    monkeypatch.delenv("RECOMMEND_DATABASE_URL", raising=False)
    (tmp_path / "data").mkdir()
    copy = shutil.copy(RELEASED / "store-0002.sqlite3", tmp_path / "data/store.sqlite3")
    with closing(sqlite3.connect(copy)) as db, db:
        sent = sorted(key for (key,) in db.execute("SELECT DISTINCT paper FROM sent"))
        db.execute(
            "UPDATE sent SET seen_at = CASE paper WHEN ? THEN '2026-06-10 09:00:00' END", sent[:1]
        )
    with Workspace(load_settings(offline=True)) as workspace:
        reader = reader_of(workspace, tmp_path / "me.yaml")
        feedback = stored_feedback(workspace, reader)
        assert unread.among(workspace, reader, feedback, sent) == set(sent[1:])


def test_a_released_store_keeps_every_vote_saved_paper_and_sent_record(released_store, tmp_path):
    with Workspace(load_settings(offline=True)) as workspace:
        reader = reader_of(
            workspace, tmp_path / "me.yaml", liked=["2606.10000"], digest={"papers": 3}
        )
        sync_library(workspace, reader)
        assert shelves(workspace, reader) == SHELVES
        assert reader.profile.digest.papers == 5
        with workspace.store.read() as db:
            assert list(outbox.waiting(db)[reader.id]) == ["chat"]


@pytest.mark.parametrize("file", sorted(RELEASED.glob("export-*")), ids=lambda file: file.name)
def test_a_released_export_can_be_imported(workspace, tmp_path, file):
    reader = reader_of(workspace, tmp_path / "me.yaml")
    import_json(workspace, reader, file.read_bytes(), file.name)
    assert shelves(workspace, reader) == SHELVES
