import os
import socket
import subprocess
import sys

import numpy as np
import pytest

from recommender.errors import ModelError
from recommender.ranking import encoder as encoding
from recommender.ranking.encoder import Encoder, model_key
from recommender.settings import DEFAULT_MODEL

TEXTS = ["Graph networks.", "A much longer text on quantum error correction. " * 9, "", "\ud800"]
ATTEMPT = """
import sys
from recommender.errors import ModelError
from recommender.ranking.encoder import Encoder
try:
    print(Encoder(sys.argv[1]).encode(["text"]).shape)
except ModelError as error:
    print(error, "torch" in sys.modules)
"""


@pytest.fixture
def silent_hub():
    """Accepts connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def attempt(model, hub, **environment):
    address = f"http://127.0.0.1:{hub.getsockname()[1]}"
    environment |= {"HF_ENDPOINT": address, "HF_HUB_OFFLINE": "0", "NO_PROXY": "127.0.0.1"}
    command = [sys.executable, "-c", ATTEMPT, model]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_a_vector_does_not_depend_on_its_batch(encoder):
    done = []
    together = encoder.encode(TEXTS, done.append)
    alone = np.vstack([encoder.encode([text]) for text in TEXTS])
    assert together.dtype == np.float32
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=1e-5)
    assert together == pytest.approx(alone, abs=1e-5)
    assert sum(done) == len(TEXTS)


def test_a_model_on_disk_loads_quietly_and_asks_the_hub_nothing(encoder, silent_hub):
    encoder.encode(["fetch it"])
    result = attempt(DEFAULT_MODEL, silent_hub)
    assert (result.stdout, result.stderr) == ("(1, 384)\n", "")
    with pytest.raises(BlockingIOError):
        silent_hub.accept()


def test_a_hanging_hub_gives_a_remedy_before_pytorch_is_imported(silent_hub):
    result = attempt("example/absent", silent_hub)
    assert "did not answer" in result.stdout
    assert "HF_ENDPOINT" in result.stdout
    assert result.stdout.endswith("False\n")


@pytest.mark.parametrize(
    ("model", "remedy"), [("example/absent", "Run once online"), ("/no/such/folder", "neither")]
)
def test_a_missing_model_says_what_to_do(model, remedy):
    with pytest.raises(ModelError, match=remedy):
        Encoder(model, offline=True).encode(["text"])


def test_a_folder_is_a_model_and_its_key_follows_its_files(encoder, tmp_path):
    encoder._transformer.save(str(tmp_path), create_model_card=False)
    assert Encoder(str(tmp_path)).encode(TEXTS) == pytest.approx(encoder.encode(TEXTS), abs=1e-5)
    before = model_key(str(tmp_path))
    (tmp_path / "model.safetensors").write_bytes(b"broken")
    assert model_key(str(tmp_path)) != before
    with pytest.raises(ModelError, match="cannot be loaded"):
        Encoder(str(tmp_path)).encode(TEXTS)


def test_a_model_that_crowds_all_texts_together_is_spread_out(encoder, monkeypatch):
    plain = Encoder._embed

    def crowded(_self, texts, progress=None):
        return encoding.unit_rows(plain(encoder, texts) + 0.1)

    monkeypatch.setattr(Encoder, "_embed", crowded)
    texts = ["Migraine in adults.", "Routing in wireless networks."]
    assert np.dot(*crowded(None, texts)) > 0.7
    assert np.dot(*Encoder("crowded").encode(texts)) < 0.2
