import os
import subprocess
import sys
import threading

import numpy as np
import psutil
import pytest

from daemon.process import embedder
from daemon.process.embedder import ChildEncoder
from recommender.errors import ModelError
from recommender.settings import load_settings
from tests.support.daemon import is_gone, wait_until

# The real model takes seconds to load. The test of the whole service uses it.
# Python runs this first in the child.
QUICK_MODEL = """
import os, time
import numpy as np
from recommender.ranking.encoder import Encoder

def encode(self, texts, progress):
    print("chatter on standard output", flush=True)
    progress(1)
    if "crash" in texts:
        os._exit(9)
    if "slow" in texts:
        time.sleep(3600)
    return np.array([[len(text), os.getpid()] for text in texts], np.float32)

Encoder.encode = encode
"""


@pytest.fixture
def encoder(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(QUICK_MODEL)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    opened = ChildEncoder(load_settings())
    yield opened
    opened.close()


def child_of(encoder):
    return psutil.Process(int(encoder.encode(["a"])[0, 1]))


def test_threads_each_get_their_own_vectors_from_one_child(encoder):
    rows = {}

    def ask(size):
        rows[size] = encoder.encode(["x" * size, "é\n\ud800"])

    threads = [threading.Thread(target=ask, args=[size]) for size in range(1, 9)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    child = child_of(encoder).pid
    assert child != os.getpid()
    for size in range(1, 9):
        assert np.array_equal(rows[size], [[size, child], [3, child]])


def test_an_idle_child_ends_and_another_comes_when_needed(encoder, monkeypatch):
    first = child_of(encoder)
    monkeypatch.setattr(embedder, "IDLE", 0.05)
    encoder.encode(["a"])
    wait_until(lambda: not first.is_running())
    assert encoder.encode(["abc"])[0, 0] == 3


def test_a_killed_child_is_replaced(encoder):
    first = child_of(encoder)
    first.kill()
    assert child_of(encoder) != first


def test_a_model_that_keeps_crashing_is_a_model_error_and_is_left_alone(encoder):
    for text in ("crash", "harmless"):
        with pytest.raises(ModelError, match="died twice"):
            encoder.encode([text])


def test_a_silent_child_is_given_up(encoder, monkeypatch):
    child = child_of(encoder)
    monkeypatch.setattr(embedder, "LONGEST_SILENCE", 0.1)
    with pytest.raises(ModelError, match="did not answer"):
        encoder.encode(["slow"])
    assert is_gone(child)


def test_a_missing_model_is_explained():
    encoder = ChildEncoder(load_settings(model="no/such-model", offline=True))
    with pytest.raises(ModelError, match=r"not on disk.*RECOMMEND_MODEL"):
        encoder.encode(["a"])


def test_a_busy_child_dies_with_a_killed_parent(encoder):
    program = (
        "from daemon.process.embedder import *; from recommender.settings import load_settings\n"
        "encoder = ChildEncoder(load_settings())\n"
        "encoder.encode(['slow'], lambda _: print(flush=True))"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        (child,) = psutil.Process(parent.pid).children()
        parent.kill()
    assert wait_until(lambda: is_gone(child))
