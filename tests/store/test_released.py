"""What a released version stored opens whole. The files in released/ are never made again."""

import shutil
from pathlib import Path

import pytest

from recommender.settings import load_settings
from recommender.store import outbox
from recommender.usecases.feedback import PaperList, papers_on
from recommender.usecases.library import sync_library
from recommender.usecases.transfer import import_json
from recommender.usecases.workspace import Workspace
from tests.support.shelf import reader_of

RELEASED = Path(__file__).with_name("released")
SHELVES = {
    "saved": {"arxiv:2606.30002"},
    "done": {"arxiv:2606.30003"},
    "liked": {"arxiv:2606.10000", "arxiv:2606.30001"},
    "disliked": {"arxiv:2606.20001"},
    "sent": {"arxiv:2606.10002", "arxiv:2606.10003", "arxiv:2606.10004"},
}


def shelves(workspace, reader):
    found = {shelf.value: papers_on(workspace, reader, shelf) for shelf in PaperList}
    assert all(one.paper.title and one.paper.abstract for some in found.values() for one in some)
    return {name: {one.paper.id for one in some} for name, some in found.items()}


@pytest.mark.sqlite
def test_the_first_store_keeps_every_vote_saved_paper_and_sent_record(tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(RELEASED / "store-0001.sqlite3", tmp_path / "data/store.sqlite3")
    with Workspace(load_settings(offline=True)) as workspace:
        reader = reader_of(
            workspace, tmp_path / "me.yaml", liked=["2606.10000"], digest={"papers": 3}
        )
        sync_library(workspace, reader)
        assert shelves(workspace, reader) == SHELVES
        assert reader.profile.digest.papers == 5
        with workspace.store.read() as db:
            assert list(outbox.waiting(db)[reader.id]) == ["chat"]


def test_the_first_export_can_be_imported(workspace, tmp_path):
    reader = reader_of(workspace, tmp_path / "me.yaml")
    import_json(workspace, reader, (RELEASED / "export-1.json").read_bytes(), "export-1.json")
    assert shelves(workspace, reader) == SHELVES
