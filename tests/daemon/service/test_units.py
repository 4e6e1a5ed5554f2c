import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from daemon.admin import units

ROOT = Path(__file__).parents[3]
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="no systemd-analyze")


def analyze(*arguments):
    done = subprocess.run(["systemd-analyze", *arguments], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.fixture
def unit(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "xdg"))
    return tmp_path / "xdg/systemd/user/paper-recommender.service"


@needs_systemd
@pytest.mark.parametrize("name", ["paper-recommender.service", "paper-recommender-user.service"])
def test_the_units_verify_as_they_stand(name):
    status, said = analyze("verify", "--recursive-errors=no", ROOT / "systemd" / name)
    assert status == 0
    assert name not in said


@needs_systemd
def test_the_system_unit_is_hardened():
    _, said = analyze("security", "--offline=true", ROOT / "systemd/paper-recommender.service")
    assert float(re.search(r"Overall exposure level.*: (\d+\.\d)", said)[1]) <= 2.0


def test_the_wheel_puts_the_units_where_install_looks(monkeypatch, tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    place = (
        tmp_path / project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]["systemd"]
    )
    place.mkdir(parents=True)
    monkeypatch.setattr(units, "__file__", str(tmp_path / "daemon/operation/units.py"))
    assert units.units_folder() == place


def test_the_administrators_command_has_the_services_folders_and_secrets():
    service = (ROOT / "systemd/paper-recommender.service").read_text()
    script = (ROOT / "systemd/recommend-admin").read_text()
    settings = re.findall(r"(?m)^Environment=((?:RECOMMEND|HF)_.*)", service)
    assert len(settings) == 3
    assert set(settings) <= set(script.splitlines())
    assert "secrets=" + re.search(r"LoadCredential=secrets.env:(.*)", service)[1] in script


def test_install_writes_absolute_paths_as_systemd_reads_them(cli, unit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my model").mkdir()
    monkeypatch.setenv("RECOMMEND_MODEL", "my model")
    monkeypatch.setenv("HF_ENDPOINT", "https://mirror.example.org")
    ended = cli("install", "--profiles", '100% "mine" $HOME/me.yaml')
    assert ended.status == 0
    assert "systemctl --user enable paper-recommender" in ended.out
    text = unit.read_text()
    assert f' run --profiles "{tmp_path}/100%% \\"mine\\" $$HOME/me.yaml"\n' in text
    assert f'Environment="RECOMMEND_MODEL={tmp_path}/my model"\n' in text
    assert "Environment=HF_ENDPOINT=https://mirror.example.org\n" in text
    assert f"Environment=RECOMMEND_DATA_DIR={tmp_path}/data\n" in text
    assert text.count("ExecStart=") == 1


@needs_systemd
@pytest.mark.parametrize("folder", ["my 100% tools", "o'clock"])
def test_an_installed_unit_verifies_wherever_the_program_is(
    cli, unit, tmp_path, monkeypatch, folder
):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "recommend-daemon").touch(mode=0o755)
    monkeypatch.setattr(units.sysconfig, "get_path", lambda _: str(tmp_path / folder))
    cli("install")
    assert folder.replace("%", "%%") in unit.read_text()
    assert analyze("verify", "--recursive-errors=no", unit) == (0, "")


def test_install_leaves_secrets_out_and_says_where_they_go(cli, unit, lab, monkeypatch):
    (lab / "me.yaml").write_text("channels: {chat: '${MY_CHAT}'}")
    secrets = {
        "RECOMMEND_SMTP_URL": "mailto://hush1.example.org",
        "RECOMMEND_SECRET_KEY": "hush2",
        "RECOMMEND_DATABASE_URL": "postgresql://me:hush3@127.0.0.1/papers",
        "HF_TOKEN": "hush4",
        "HTTPS_PROXY": "me:hush5@127.0.0.1:9",
        "MY_CHAT": "slack://hush6",
    }
    for name, value in secrets.items():
        monkeypatch.setenv(name, value)
    ended = cli("install")
    assert "hush" not in unit.read_text() + ended.out + ended.err
    assert all(f"{name} may hold a secret" in ended.err for name in secrets)


def test_install_replaces_a_differing_unit_only_when_told(cli, unit):
    assert cli("install").status == cli("install").status == 0
    unit.write_text("# mine")
    refused = cli("install")
    assert (refused.status, unit.read_text()) == (2, "# mine")
    assert "--force" in refused.err
    assert cli("install", "--force", "--format", "json").json["unit"] == str(unit)
    assert "Type=notify" in unit.read_text()
