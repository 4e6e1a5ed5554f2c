import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from recommender.errors import StoreError, UsageError
from recommender.settings import load_settings
from recommender.store import migrations, readers
from recommender.store.database import Store
from recommender.store.tables import PaperRow, ShownPaper


def test_the_tables_and_the_migrations_agree(workspace):
    # Each database has a full-text index of its own kind, which test_fulltext.py covers.
    options = {"include_name": lambda name, *_: not (name or "").startswith("paper_index_fts")}
    with workspace.store.read() as db:
        context = MigrationContext.configure(db.connection(), opts=options)
        assert compare_metadata(context, PaperRow.metadata) == []


def test_a_newer_store_is_refused(workspace):
    with workspace.store.write() as db:
        db.connection().execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StoreError, match=r"newer than this program.*Upgrade"):
        Store.open(workspace.settings)


@pytest.fixture
def next_format(workspace, tmp_path, monkeypatch):
    """Installs one more migration, with the given body."""

    def install(body):
        last = migrations.revisions()[-1]
        folder = shutil.copytree(migrations.FOLDER, tmp_path / "migrations")
        (folder / "versions/9000_next.py").write_text(
            f"from alembic import op\nrevision, down_revision = '9000', '{last}'\n"
            f"def upgrade():\n    {body}\n"
        )
        monkeypatch.setattr(migrations, "FOLDER", folder)
        with workspace.store.write() as db:
            readers.create(db, "me", "", workspace.clock())

    return install


@pytest.mark.sqlite
def test_the_file_is_copied_before_a_migration(workspace, next_format):
    next_format("op.execute('DELETE FROM reader')")
    Store.open(workspace.settings).close()
    [copy] = workspace.settings.data_dir.glob("*.format-*")
    with closing(sqlite3.connect(copy)) as before:
        assert before.execute("SELECT name FROM reader").fetchall() == [("me",)]


def test_a_migration_that_fails_changes_nothing(workspace, next_format):
    next_format("op.execute('DELETE FROM reader'); op.execute('DROP TABLE no_such_table')")
    with pytest.raises(StoreError):
        Store.open(workspace.settings)
    with workspace.store.read() as db:
        assert readers.find(db, "me")


def test_writers_take_turns(workspace):
    with workspace.store.write() as db:
        reader = readers.create(db, "me", "", workspace.clock()).id

    def append(number):
        with workspace.store.write() as db:
            row = readers.get(db, reader)
            row.last_list = [*row.last_list, ShownPaper("id", number)]

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(append, range(40)))
    with workspace.store.read() as db:
        assert sorted(row.key for row in readers.get(db, reader).last_list) == list(range(40))


@pytest.mark.sqlite
def test_a_damaged_file_is_named_and_left_alone(tmp_path):
    (file := tmp_path / "store.sqlite3").write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match=r"store\.sqlite3.*Restore a backup"):
        Store.open(load_settings(data_dir=tmp_path))
    assert file.read_bytes() == b"not a database" * 100


@pytest.mark.parametrize("url", ["postgresql://me:hunter22@127.0.0.1:9/x", "mysql://me:hunter22@x"])
def test_a_database_that_cannot_be_used_does_not_show_its_password(url):
    with pytest.raises((StoreError, UsageError)) as failure:
        Store.open(load_settings(database_url=url))
    assert "hunter22" not in str(failure.value)
