"""Two real daemons on one PostgreSQL."""

from collections import Counter

import pytest

from recommender.settings import load_settings
from tests.stand_ins.mailbox import Mailbox
from tests.support.crash import Ledger, make_digests_due
from tests.support.daemon import Daemon

TOPICS = ("conformal prediction", "diffusion models", "language models", "reinforcement learning")


@pytest.fixture
def inbox(postgres_url, arxiv, monkeypatch):
    monkeypatch.setenv("RECOMMEND_DATABASE_URL", postgres_url)
    with Mailbox() as opened:
        for name, value in opened.environment.items():
            monkeypatch.setenv(name, value)
        yield opened


def write_due_profiles(lab, number):
    for n in range(number):
        (lab / f"m{n}.yaml").write_text(f"email: m{n}@example.org\nabout: {TOPICS[n % 4]}")
    make_digests_due(load_settings())


def test_the_standby_delivers_what_a_killed_daemon_left(lab, inbox, cli):
    write_due_profiles(lab, 90)
    with Daemon("run", "--no-web") as active:
        active.hears("READY=1")
        with Daemon("run", "--no-web") as standby:
            standby.hears("Standing by")
            assert standby.told[0] == "READY=1"
            standby.until(lambda: "WATCHDOG=1" in standby.told)
            assert "already running" in cli("once").err
            active.until(lambda: len(inbox.arrivals) >= 20)
            with standby.suspended():  # so that the store can be seen as the kill left it
                active.process.kill()
                active.wait()
                at_the_kill, before = Ledger.read(load_settings()), list(inbox.arrivals)
            standby.hears("last cycle")
            assert standby.stop() == 0
    assert len(before) < 90
    ledger = Ledger.read(load_settings())
    times = Counter(copy for arrival in inbox.arrivals for copy in arrival)
    assert set(times) == ledger.marked
    assert {copy.reader for copy in times} == {f"m{n}" for n in range(90)}
    # Only a message that had arrived, and was not yet marked, comes again.
    repeated = {copy for copy, count in times.items() if count > 1}
    assert repeated.isdisjoint(at_the_kill.marked)
    assert len({copy.reader for copy in repeated}) <= 1
    assert len(inbox.arrivals) == 90 + bool(repeated)


def test_a_daemon_that_loses_its_lock_sends_no_further_message(lab, inbox, postgres_url):
    import psycopg

    from recommender.store.locks import LockKind

    write_due_profiles(lab, 6)
    note = inbox.note
    with psycopg.connect(postgres_url, autocommit=True) as rival:

        def take_the_lock_during_the_second_message(*arrival):
            note(*arrival)
            if len(inbox.arrivals) == 2:
                rival.execute(
                    "SELECT pg_terminate_backend(pid), pg_advisory_lock(%(key)s::bigint) "
                    "FROM pg_locks WHERE locktype = 'advisory' AND objid = %(key)s AND database = "
                    "(SELECT oid FROM pg_database WHERE datname = current_database())",
                    {"key": int(LockKind.DAEMON)},
                )

        inbox.note = take_the_lock_during_the_second_message
        with Daemon("run", "--no-web") as daemon:
            daemon.until(lambda: "Standing by" in daemon.log)
            assert len(inbox.arrivals) == 2
            rival.execute("SELECT pg_advisory_unlock_all()")
            daemon.hears("last cycle")
    assert len(inbox.arrivals) == len(set(inbox.arrivals)) == 6
