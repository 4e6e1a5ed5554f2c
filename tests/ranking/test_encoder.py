import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache

from recommender import sample
from recommender.embedding import engines, hub
from recommender.embedding.encoder import Encoder
from recommender.embedding.engines import Onnx, Transformer
from recommender.embedding.hub import model_key
from recommender.errors import ModelError
from recommender.ranking.arrays import unit_rows
from recommender.settings import DEFAULT_MODEL
from tests.support.http import Answer, Server

TEXTS = ["Graph networks.", "A much longer text on quantum error correction. " * 9, "", "\ud800"]
ATTEMPT = """
import os, sys
sys.modules.update(dict.fromkeys(os.environ.get("WITHOUT", "").split()))
from recommender.errors import ModelError
from recommender.embedding.encoder import Encoder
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


@pytest.fixture(scope="module")
def reference():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(DEFAULT_MODEL, device="cpu")


def attempt(model, server, **environment):
    address = f"http://127.0.0.1:{server.getsockname()[1]}"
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


def test_a_mirror_that_passes_on_the_hubs_xet_headers_serves_the_files(tmp_path):
    with Server() as mirror:
        headers = {"ETag": '"abc"', "X-Repo-Commit": "0" * 40, "X-Xet-Hash": "1" * 64}
        headers["X-Xet-Refresh-Route"] = f"{mirror.url}/xet"
        mirror.on("/some/model/resolve", Answer(b"weights", headers=headers))
        script = "from recommender.embedding.hub import *; snapshot('some/model', '0' * 40, 'w', 0)"
        environment = {"HF_ENDPOINT": mirror.url, "HF_HOME": str(tmp_path), "PATH": ""}
        subprocess.run([sys.executable, "-c", script], env=environment, check=True)
    assert [file.read_bytes() for file in tmp_path.glob("hub/*/snapshots/*/w")] == [b"weights"]
    assert not mirror.asked("/xet")


@pytest.mark.parametrize(
    ("model", "remedy"), [("example/absent", "Run once online"), ("/no/such/folder", "neither")]
)
def test_a_missing_model_says_what_to_do(model, remedy):
    with pytest.raises(ModelError, match=remedy):
        Encoder(model, offline=True).encode(["text"])


@pytest.mark.parametrize(("weights", "least"), [(Onnx.FLOAT32, 0.99999), (Onnx.INT8, 0.975)])
def test_our_vectors_are_those_of_sentence_transformers(reference, monkeypatch, weights, least):
    monkeypatch.setattr(engines, "_weights_by_speed", lambda: (weights, weights))
    lines = sample.PAPERS.read_text("utf-8").splitlines()[::5]
    texts = [json.loads(line)["abstract"] for line in lines]
    texts += ["", "Naïve $\\alpha$-Müller 量子 🙂 [SEP]\x00", " ".join(texts)[:5000]]
    ours = Encoder(DEFAULT_MODEL).encode(texts)
    assert (ours * reference.encode(texts)).sum(axis=1).min() > least


@pytest.mark.parametrize("weights", [Onnx.FLOAT32, Onnx.INT8])
def test_a_copy_of_either_export_will_do_as_a_cache_or_a_folder(tmp_path, monkeypatch, weights):
    expected = unit_rows(Onnx.from_hub(weights, offline=False).embed(TEXTS[:2]))
    original = hub.snapshot(Onnx.REPOSITORY, Onnx.REVISION, [], offline=True)
    copy = tmp_path.joinpath(*original.parts[-3:])
    (copy / "onnx").mkdir(parents=True)
    for file in (Onnx.TOKENIZER, weights):
        (copy / file).symlink_to(original / file)
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path))
    for model in (DEFAULT_MODEL, str(copy)):
        assert Encoder(model, offline=True).encode(TEXTS[:2]) == pytest.approx(expected, abs=1e-5)


def test_the_default_model_needs_no_pytorch(encoder, silent_hub):
    encoder.encode(["fetch it"])
    assert attempt(DEFAULT_MODEL, silent_hub, WITHOUT="torch").stdout == "(1, 384)\n"


def test_another_model_without_pytorch_has_a_remedy(silent_hub, tmp_path):
    for model in ("example/other", str(tmp_path)):
        result = attempt(model, silent_hub, WITHOUT="torch")
        assert f"{model} needs PyTorch" in result.stdout
        assert "pip install sentence-transformers" in result.stdout


def test_offline_the_pytorch_weights_alone_will_do(reference, tmp_path, monkeypatch):
    expected = reference.encode(TEXTS[:3])
    weights = Path(try_to_load_from_cache(DEFAULT_MODEL, "model.safetensors")).parents[2]
    (tmp_path / weights.name).symlink_to(weights)
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path))
    assert Encoder(DEFAULT_MODEL, offline=True).encode(TEXTS[:3]) == pytest.approx(
        expected, abs=1e-5
    )


@pytest.mark.parametrize(("device", "engine"), [("cuda", Transformer), ("cpu", Onnx)])
def test_a_gpu_is_used_if_pytorch_finds_it(reference, tmp_path, monkeypatch, device, engine):
    (tmp_path / "nvidia-smi").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(type(reference), "device", SimpleNamespace(type=device))
    assert isinstance(engines.load(DEFAULT_MODEL, offline=False), engine)


def test_a_damaged_download_says_what_to_delete(tmp_path, monkeypatch):
    folder = tmp_path / "models--Xenova--all-MiniLM-L6-v2"
    for file in (Onnx.TOKENIZER, Onnx.FLOAT32, Onnx.INT8):
        path = folder / "snapshots" / Onnx.REVISION / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("damaged")
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path))
    with pytest.raises(ModelError, match=f"Delete the download in {folder}"):
        Encoder(DEFAULT_MODEL, offline=True).encode(["text"])


def test_a_folder_is_a_model_and_its_key_follows_its_files(reference, tmp_path):
    reference.save(str(tmp_path), create_model_card=False)
    by_name = Encoder("example/absent", offline=True).encode(TEXTS[:3], model=str(tmp_path))
    assert by_name == pytest.approx(reference.encode(TEXTS[:3]), abs=1e-5)
    before = model_key(str(tmp_path))
    (tmp_path / "model.safetensors").write_bytes(b"broken")
    assert model_key(str(tmp_path)) != before
    with pytest.raises(ModelError, match="cannot be loaded"):
        Encoder(str(tmp_path)).encode(TEXTS)


def test_a_model_that_crowds_all_texts_together_is_spread_out(encoder, monkeypatch):
    def crowded(texts):
        return unit_rows(encoder.encode(texts) + 0.1)

    texts = ["Migraine in adults.", "Routing in wireless networks."]
    assert np.dot(*crowded(texts)) > 0.7
    monkeypatch.setattr(engines, "load", lambda *_: SimpleNamespace(step=8, embed=crowded))
    assert np.dot(*Encoder("crowded").encode(texts)) < 0.2
