import itertools
import os
import subprocess
import sys
import threading

import numpy as np
import psutil
import pytest

from daemon.process import embedder
from daemon.process.embedder import ChildEncoder
from recommender import worker
from recommender.errors import ModelError
from recommender.ranking import offload
from recommender.settings import load_settings
from tests.support.daemon import is_gone, wait_until

# A model that fails on request. The test of the whole service uses the real one.
# Python runs this first in the child.
QUICK_MODEL = """
import os, time
import numpy as np
from recommender.errors import ModelError
from recommender.embedding.encoder import Encoder

def encode(self, texts, progress, model):
    print("chatter on standard output", flush=True)
    progress(1)
    if "crash" in texts:
        os._exit(9)
    if "kill" in texts:
        os.kill(os.getpid(), 9)
    if "exhaust" in texts:
        raise MemoryError
    if model == "broken":
        raise ModelError("It is broken.")
    if model == "negative":
        return np.full((len(texts), 1), -1, np.float32)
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
    monkeypatch.setattr(worker, "IDLE", 0.05)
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


@pytest.mark.parametrize(
    ("text", "kills", "how", "memory"),
    [
        ("crash", 1, "exited with status 9", False),
        ("kill", 0, "signal 9 (Killed)", False),
        ("kill", 1, "ran out of memory", True),
        ("exhaust", 0, "ran out of memory", True),
    ],
)
def test_a_death_is_described_and_memory_blamed_only_if_it_was_the_cause(
    encoder, monkeypatch, caplog, text, kills, how, memory
):
    monkeypatch.setattr(embedder, "_kills_for_memory", itertools.count(step=kills).__next__)
    with pytest.raises(ModelError) as raised:
        encoder.encode([text])
    assert how in str(raised.value)
    assert how in caplog.text
    assert ("MB" in str(raised.value)) == memory


def test_models_are_served_by_name_and_fail_alone(encoder):
    with pytest.raises(ModelError, match="broken"):
        encoder.encode(["abc"], model="broken")
    assert encoder.encode(["abc"], model="negative")[0, 0] == -1
    assert encoder.encode(["abc"])[0, 0] == 3


def test_offloaded_calls_run_in_the_child_or_else_here(encoder):
    with offload.through(encoder.call):
        assert offload.call(os.getpid) == child_of(encoder).pid
        with pytest.raises(ZeroDivisionError):
            offload.call(divmod, 1, 0)
        assert offload.call(divmod, 7, 2) == (3, 1)
        encoder.close()
        assert offload.call(os.getpid) == os.getpid()


def test_a_silent_child_is_given_up(encoder, monkeypatch):
    child = child_of(encoder)
    monkeypatch.setattr(embedder, "LONGEST_SILENCE", 0.1)
    with pytest.raises(ModelError, match="did not answer"):
        encoder.encode(["slow"])
    assert is_gone(child)


@pytest.mark.pytorch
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
