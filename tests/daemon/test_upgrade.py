"""A daemon goes on where version 1.1 stopped.

That version mailed two papers on 10 June, of which one was liked and one saved, and two on 11 June.
The digest of 12 June was written, and the mail server refused it.
"""

import shutil
from pathlib import Path

import psycopg
import pytest

from recommender.reader.feedback import PaperList, papers_on
from recommender.reader.transfer import import_json
from tests.support.lab import ids_in, ids_of

RELEASED = Path(__file__).parents[1] / "store/released/1.1"


def sqlite(lab, request):
    (folder := lab.folder / "released").mkdir()
    shutil.copy(RELEASED / "store.sqlite3", folder)
    lab.restart(data_dir=folder)


def postgresql(lab, request):
    with psycopg.connect(url := request.getfixturevalue("postgres_url")) as connection:
        connection.execute((RELEASED / "store.postgresql.sql").read_bytes())
    lab.restart(database_url=url)


def state_folder(lab, request):
    state = shutil.copytree(RELEASED / "state", lab.folder / "state")
    lab.restart(state=state, data_dir=lab.folder / "runner")


def export(lab, request):
    import_json(lab.workspace, lab.reader(), (RELEASED / "export.json").read_bytes(), "export.json")


@pytest.mark.sqlite
@pytest.mark.parametrize("upgrade", [sqlite, postgresql, state_folder, export])
def test_nothing_is_lost_and_nothing_is_sent_twice(lab, request, upgrade):
    lab.profile(digest={"days": "mon-sun"})
    days = []
    for _ in range(4):
        days.append(lab.announce(2))
        lab.clock.advance(days=1)
    lab.clock.advance(days=-1)
    upgrade(lab, request)
    sent = [name for mail in lab.run() + lab.run(days=1) for name in ids_in(mail.text)]
    # An export says what was written into a message, and takes no outbox along.
    waiting = [] if upgrade is export else days[2]
    assert sorted(sent) == sorted(ids_of(waiting + days[3]))
    for shelf, paper in zip((PaperList.LIKED, PaperList.SAVED), days[0], strict=True):
        assert paper.id in {one.paper.id for one in papers_on(lab.workspace, lab.reader(), shelf)}
