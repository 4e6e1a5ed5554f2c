"""Every test gets folders of its own, and service addresses that lead nowhere but loopback."""

import os
import uuid
from datetime import UTC, datetime, timedelta
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from recommender.settings import Settings, load_settings

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")

CLOSED_PORT = "http://127.0.0.1:9"
POSTGRES = os.environ.get("TEST_POSTGRES_URL")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("RECOMMEND_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("RECOMMEND_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("RECOMMEND_CONFIG_DIR", str(tmp_path / "config"))
    monkeypatch.setenv("RECOMMEND_WEB_PORT", "0")
    for name, field in Settings.model_fields.items():
        if str(field.default).startswith("http"):
            monkeypatch.setenv(f"RECOMMEND_{name.upper()}", CLOSED_PORT)


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """An empty home folder, and stand-ins for the service managers, gh and the browser."""
    from tests.stand_ins.programs import Programs

    monkeypatch.setenv("HF_HOME", os.environ.get("HF_HOME") or f"{Path.home()}/.cache/huggingface")
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    with Programs(tmp_path / "programs") as programs:
        monkeypatch.setenv("PATH", f"{programs.folder}:{os.environ['PATH']}")
        monkeypatch.setenv("BROWSER", str(programs.folder / "browser"))
        yield programs


@pytest.fixture
def shared():
    """Other people's data, which is no part of the repository."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder


@pytest.fixture
def postgres_url():
    """The address of a new, empty database on the server that TEST_POSTGRES_URL names."""
    if not POSTGRES:
        pytest.skip("no PostgreSQL: set TEST_POSTGRES_URL, as .ci/run does")
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(POSTGRES, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield urlsplit(POSTGRES)._replace(path=f"/{name}").geturl()
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(autouse=True)
def database(request, isolated, monkeypatch):
    """With --postgres, the same tests run on the other database."""
    if request.config.getoption("--postgres"):
        if request.node.get_closest_marker("sqlite"):
            pytest.skip("concerns SQLite alone")
        monkeypatch.setenv("RECOMMEND_DATABASE_URL", request.getfixturevalue("postgres_url"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("pytorch") and not find_spec("sentence_transformers"):
        pytest.skip("this is the light installation")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep every store in PostgreSQL")


class SuppliedClock:
    def __init__(self):
        self.now = datetime(2026, 6, 10, 9, 0, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **period):
        self.now += timedelta(**period)


@pytest.fixture
def clock():
    return SuppliedClock()


@pytest.fixture
def workspace(database, clock):
    """It ranks by TF-IDF alone, which needs no model."""
    from recommender.workspace import Workspace

    with Workspace(load_settings(model="none"), clock=clock, sleep=lambda _: None) as opened:
        yield opened
