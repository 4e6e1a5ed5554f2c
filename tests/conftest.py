"""Every test gets folders of its own, and service addresses that lead nowhere but loopback."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from recommender.settings import Settings

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")

CLOSED_PORT = "http://127.0.0.1:9"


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
def shared():
    """Other people's data, which is no part of the repository."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder
