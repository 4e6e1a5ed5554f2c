import os
import subprocess
import sys

import pytest

from recommender import sample
from tests.support.disk import room_for

INSPECT = ["inspect", str(sample.PAPERS), "--format"]


def test_a_failed_write_leaves_the_old_file_and_no_fragment(cli, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (folder / "old.json").write_text("good")
    for name in ("old.json", "new.json"):
        with room_for(1000):
            outcome = cli(*INSPECT, "json", "--output", folder / name)
        assert outcome.status == 2 and f"{name} cannot be written" in outcome.err
    assert {file.name: file.read_text() for file in folder.iterdir()} == {"old.json": "good"}


def test_output_follows_a_link_keeps_the_mode_and_may_be_a_device(cli, tmp_path):
    (file := tmp_path / "real.json").touch(0o600)
    (link := tmp_path / "link.json").symlink_to(file)
    assert cli(*INSPECT, "json", "--output", link).status == 0
    assert link.is_symlink() and file.read_text().startswith("{")
    assert file.stat().st_mode & 0o777 == 0o600
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    (one := tmp_path / "one.bib").write_text("@article{a, title={Some draft}}")
    assert cli("inspect", one, "--output", pipe).status == 0
    assert b"Some draft" in os.read(reader, 9999) and pipe.is_fifo()
    os.close(reader)


@pytest.mark.parametrize(
    ("format", "redirection", "cause"),
    [("json", ">/dev/full", "No space"), ("table", ">/dev/full", "No space"), ("csv", ">&-", "")],
)
def test_a_failed_standard_output_is_one_clear_error(format, redirection, cause):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, "-m", "recommender.cli"]
    done = subprocess.run([*command, *INSPECT, format], capture_output=True, text=True)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert line.startswith(f"error: Standard output cannot be written: {cause}")
