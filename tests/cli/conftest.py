import io
import json
import sys
from dataclasses import dataclass

import pytest

from recommender.cli import main
from tests.support.http import Server


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def ids(self):
        return [paper["id"] for paper in self.json["papers"]]


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Runs `recommend` in this process, by TF-IDF alone. A traceback fails the test."""
    monkeypatch.setenv("RECOMMEND_MODEL", "none")
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["recommend", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as ending:
            main()
        return Outcome(ending.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def services(monkeypatch):
    """One server for the stand-ins of several services, each under its setting's name."""
    names = ("orcid", "openalex", "arxiv_author", "crossref", "pmlr", "neurips", "colm", "cvf")
    with Server() as server:
        for name in (*names, "zotero", "zotero_local", "zotero_site"):
            monkeypatch.setenv(f"RECOMMEND_{name.upper()}_URL", f"{server.url}/{name}")
        yield server
