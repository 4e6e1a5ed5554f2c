"""The index follows the papers, whatever happens to the store."""

import shutil
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import MetaData, create_engine, select

from recommender.store import backups, fulltext, migrations, readers
from recommender.store.database import Store, copy_file, parse_url
from recommender.store.pruning import prune
from tests.support.shelf import announce, paper, reader_of

RELEASED = Path(__file__).with_name("released") / "store-0001.sqlite3"


def having(store, word):
    with store.read() as db:
        return fulltext.matching(db, [fulltext.words(word)], 1000)


def first_format_in_postgresql(source, url):
    engine = create_engine(url)
    with engine.begin() as new, source.connect() as old:
        command.upgrade(migrations.alembic_config(new), "0001")
        tables = MetaData()
        tables.reflect(old, only=lambda name, _: name != "alembic_version")
        for table in tables.sorted_tables:
            for row in old.execute(select(table)).mappings():
                new.execute(table.insert(), dict(row))
    engine.dispose()


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_released_store_is_indexed_and_keeps_every_row(kind, tmp_path, request):
    url = backups.file_url(shutil.copy(RELEASED, tmp_path))
    released, tables = create_engine(url), MetaData()
    tables.reflect(released, only=lambda name, _: name != "alembic_version")

    def rows(connection):
        return {
            name: sorted(map(repr, connection.execute(select(table))))
            for name, table in tables.tables.items()
        }

    with released.connect() as connection:
        before = rows(connection)
        texts = connection.exec_driver_sql("SELECT key, title || abstract FROM paper").all()
    if kind == "postgresql":
        url = parse_url(request.getfixturevalue("postgres_url"))
        first_format_in_postgresql(released, url)
    released.dispose()
    with closing(Store(url)) as store:
        robots = [key for key, text in texts if "Robot" in text]
        assert robots
        assert sorted(having(store, "robots")) == sorted(robots)
        with store.read() as db:
            assert rows(db.connection()) == before


def test_a_pruned_papers_words_do_not_pass_to_the_next_with_its_key(workspace, clock):
    [key] = announce(workspace, [paper("robot", 0)])
    clock.advance(days=400)
    with workspace.store.write() as db:
        assert prune(db, clock() - timedelta(days=365)) == 1
    assert announce(workspace, [paper("protein", 0)]) == [key]
    assert (having(workspace.store, "robot"), having(workspace.store, "protein")) == ([], [key])


def test_a_removed_members_words_leave_the_index_and_the_file(workspace, tmp_path):
    member = reader_of(workspace, tmp_path / "me.yaml")
    kept = announce(workspace, [paper("robot", 0)])
    announce(workspace, [paper("robot", 1, title="Quagga")], key="file:own", owner=member.id)
    with workspace.store.write() as db:
        readers.erase(db, member.id)
    readers.scrub(workspace.store)
    assert (having(workspace.store, "quagga"), having(workspace.store, "robot")) == ([], kept)
    assert not any(b"uagga" in file.read_bytes() for file in tmp_path.glob("data/store.sqlite3*"))


@pytest.mark.sqlite
def test_a_restored_backup_has_the_index_of_its_time(workspace, tmp_path):
    keys = announce(workspace, [paper("robot", 0)])
    copy_file(workspace.store.file, tmp_path / "backup")
    announce(workspace, [paper("robot", 1)])
    backups.restore_file(tmp_path / "backup", workspace.store.file, tmp_path / "aside")
    assert having(workspace.store, "robot") == keys


@pytest.mark.sqlite
def test_a_store_that_was_copied_to_postgresql_is_indexed_there(workspace, postgres_url):
    keys = announce(workspace, [paper("robot", 0), paper("protein", 0)])
    with closing(Store(parse_url(postgres_url))) as target:
        backups.copy_store(workspace.store, target)
        assert having(target, "robot") == keys[:1]
