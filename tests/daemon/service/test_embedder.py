import os
import subprocess
import sys
import threading

import numpy as np
import psutil
import pytest

from daemon import embedder
from daemon.embedder import ChildEncoder
from recommender.errors import ModelError
from recommender.settings import load_settings
from tests.support.daemon import is_gone, wait_until

# The real model takes seconds to load. The test of the whole service uses it.
QUICK_MODEL = """
import os, time, types
import numpy as np

def set_verbosity_error(): pass
def disable_progress_bar(): pass

class SentenceTransformer:
    max_seq_length, device = 128, types.SimpleNamespace(type="cpu")
    def __init__(self, *arguments, **options):
        print("chatter on standard output")
    def encode(self, texts, **options):
        if "crash" in texts:
            os.abort()
        if "slow" in texts:
            time.sleep(3600)
        return np.array([[len(text), os.getpid()] for text in texts], np.float32)
"""


@pytest.fixture
def encoder(tmp_path, monkeypatch):
    (tmp_path / "sentence_transformers.py").write_text(QUICK_MODEL)
    (tmp_path / "transformers").mkdir()
    (tmp_path / "transformers/__init__.py").touch()
    (tmp_path / "transformers/utils.py").write_text("import sentence_transformers as logging")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("RECOMMEND_MODEL", str(tmp_path))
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
        "from daemon.embedder import *; from recommender.settings import load_settings\n"
        "encoder = ChildEncoder(load_settings())\n"
        "encoder.encode(['long text'] * 64 + ['slow'], lambda _: print(flush=True))"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        (child,) = psutil.Process(parent.pid).children()
        parent.kill()
    assert wait_until(lambda: is_gone(child))
