import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from daemon.web.links import signing_key
from recommender.settings import load_settings
from recommender.store import readers
from recommender.store.database import Store, store_url
from recommender.store.locks import LockKind, lock_on
from recommender.store.tables import PaperRow, VectorRow
from tests.support.disk import room_for

pytestmark = pytest.mark.sqlite


def add_reader(name, clock):
    with closing(Store.open(load_settings())) as store, store.write() as db:
        return readers.create(db, name, "", clock()).id


def names():
    with closing(Store.open(load_settings())) as store, store.read() as db:
        return [row.name for row in readers.everyone(db)]


def rows():
    with closing(Store.open(load_settings())) as store, store.read() as db:
        return {
            table.name: sorted(map(repr, db.connection().execute(table.select())))
            for table in PaperRow.metadata.sorted_tables
        }


def test_a_backup_of_a_live_store_brings_back_its_rows_and_key(cli, workspace, clock, tmp_path):
    add_reader("still in the WAL", clock)
    key, copy = signing_key(workspace.settings), tmp_path / "copy?.db"
    with workspace.store.write() as db:
        readers.create(db, "uncommitted", "", clock())
        assert cli("backup", copy).status == 0
    assert {file.stat().st_mode & 0o777 for file in tmp_path.glob("copy*")} == {0o600}
    workspace.close()
    shutil.rmtree(tmp_path / "data")
    assert cli("restore", copy).status == 0
    assert (names(), signing_key(workspace.settings)) == (["still in the WAL"], key)


def test_a_restore_is_not_spoilt_by_the_wal_of_a_killed_daemon(cli, clock, tmp_path):
    add_reader("before", clock)
    copy = cli("backup", "--format", "json").json["store"]
    crash = (
        "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1])\n"
        "db.execute(\"UPDATE reader SET name = 'after'\"); db.commit(); os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", crash, tmp_path / "data/store.sqlite3"])
    assert (tmp_path / "data/store.sqlite3-wal").stat().st_size
    replaced = cli("restore", copy, "--format", "json").json["replaced"]
    assert names() == ["before"]
    with closing(sqlite3.connect(replaced)) as kept:
        assert kept.execute("SELECT name FROM reader").fetchall() == [("after",)]


def test_a_damaged_store_can_be_restored(cli, clock, tmp_path):
    add_reader("before", clock)
    cli("backup", tmp_path / "copy")
    (tmp_path / "data/store.sqlite3").write_bytes(b"rubbish" * 1000)
    assert cli("restore", tmp_path / "copy").status == 0
    assert names() == ["before"]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda _: b"text", lambda b: b[: len(b) // 2]])
def test_a_damaged_backup_changes_nothing(cli, clock, tmp_path, damage):
    add_reader("kept", clock)
    cli("backup", copy := tmp_path / "copy")
    copy.write_bytes(damage(copy.read_bytes()))
    assert cli("restore", copy).status == 2
    assert names() == ["kept"]


@pytest.mark.parametrize("room", [10, 1_000_000])
@pytest.mark.parametrize("store", ["sound", "damaged", "absent"])
def test_a_restore_on_a_full_disk_changes_nothing(cli, clock, tmp_path, store, room):
    add_reader("x" * 2_000_000, clock)
    signing_key(load_settings())
    cli("backup", tmp_path / "copy")
    shutil.rmtree(data := tmp_path / "data")
    add_reader("present", clock)
    signing_key(load_settings())
    if store == "damaged":
        (data / "store.sqlite3").write_bytes(b"rubbish" * 999)
    elif store == "absent":
        (data / "store.sqlite3").unlink()

    def files():
        kept = (f for f in data.iterdir() if not f.name.endswith((".lock", "-shm")))
        return {file.name: file.read_bytes() for file in kept if file.stat().st_size}

    before = files()
    with room_for(room):
        outcome = cli("restore", tmp_path / "copy")
    assert outcome.status and "room" in outcome.err
    assert files() == before


def test_no_restore_under_a_running_daemon(cli, clock, tmp_path):
    add_reader("one", clock)
    cli("backup", tmp_path / "copy")
    daemon = lock_on(store_url(load_settings()), LockKind.DAEMON)
    daemon.acquire()
    assert "Stop it" in cli("restore", tmp_path / "copy").err
    daemon.release()


def test_a_backup_replaces_only_an_earlier_backup(cli, clock, tmp_path):
    assert "no store" in cli("backup").err
    add_reader("one", clock)
    (tmp_path / "me.yaml").write_text("about: cats")
    for precious in ("me.yaml", "data/store.sqlite3", "data/store.sqlite3-wal"):
        assert cli("backup", tmp_path / precious).status == 2
    assert cli("backup", tmp_path / "copy").status == cli("backup", tmp_path / "copy").status == 0
    assert cli("backup", tmp_path / "missing/copy").status == 1


def test_a_store_moves_to_postgresql_and_carries_on(
    cli, lab, mail, announce, postgres_url, clock, monkeypatch
):
    (lab / "one.yaml").write_text("email: one@example.org\nliked: [{title: Conformal prediction}]")
    cli("once", "--send-now")
    with closing(Store.open(load_settings())) as store, store.write() as db:
        db.add(VectorRow(model="m", text_hash="h", data=bytes(range(256))))
    before = rows()
    monkeypatch.setenv("RECOMMEND_DATABASE_URL", postgres_url)
    assert cli("copy-store", "--format", "json").json["rows"]["sent"] == 3
    assert rows() == before
    assert "already holds a store" in cli("copy-store").err
    assert add_reader("two", clock) == 2
    announce()
    assert cli("once", "--send-now").status == 0
    assert len(mail.messages) == 2
    first, second = (set(re.findall(r"abs/\S+", message.text)) for message in mail.messages)
    assert second and not first & second


@pytest.mark.skipif(not shutil.which("pg_restore"), reason="no PostgreSQL client programs")
def test_postgresql_is_dumped_and_the_named_command_restores_it(
    cli, postgres_url, clock, tmp_path, monkeypatch
):
    import psycopg

    monkeypatch.setenv("RECOMMEND_DATABASE_URL", postgres_url)
    add_reader("one", clock)
    assert cli("backup", tmp_path / "dump").status == 0
    with psycopg.connect(postgres_url, autocommit=True) as db:
        db.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    advice = cli("restore", tmp_path / "dump").err
    subprocess.run(shlex.split(advice.partition("run: ")[2]), check=True)
    assert names() == ["one"]
