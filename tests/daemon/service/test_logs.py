import os
import subprocess
import sys

NOISE = """
import logging, threading
from daemon.process import logs
from recommender import secrets

logs.set_up()
secrets.remember("hush-known")
for name in ("apprise", "urllib3.connectionpool"):
    logging.getLogger(name).error("Retrying /services/hush-unknown")
logging.getLogger("waitress").error("Exception while serving /hush-path")
logging.getLogger("daemon.x").info("A title\\x1b[2J\\nERROR forged")

def fail():
    secret = "hush-known"
    raise ValueError("a bug quotes " + secret)

thread = threading.Thread(target=fail)
thread.start()
thread.join()
fail()
"""


def logged(file, **environment):
    with file.open("a") as stream:
        subprocess.run([sys.executable, "-c", NOISE], stderr=stream, env=os.environ | environment)
    return file.read_text()


def test_no_library_or_traceback_shows_a_secret(tmp_path):
    log = logged(tmp_path / "log")
    assert "hush" not in log
    assert log.count("ValueError: a bug quotes ***") == 2
    assert "INFO A title\n  ERROR forged\n" in log


def test_the_journal_gets_levels_and_no_times(tmp_path):
    file = tmp_path / "journal"
    file.touch()
    log = logged(file, JOURNAL_STREAM=f"{file.stat().st_dev}:{file.stat().st_ino}")
    assert log.startswith("<3>Exception while serving a page\n<6>A title\n")
