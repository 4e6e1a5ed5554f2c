"""Readers of different models, side by side."""

from collections import defaultdict
from zlib import crc32

import numpy as np

from recommender.errors import ModelError
from recommender.recommend.pipeline import recommend
from recommender.settings import load_settings
from recommender.workspace import Workspace
from tests.support import web
from tests.support.lab import ids_in, ids_of
from tests.support.shelf import paper, reader_of, write_papers

SIZES = {None: 256, "other/model": 384}


class Models:
    """Hashed words. The sizes differ, so vectors of two models cannot even be compared."""

    def __init__(self):
        self.texts = defaultdict(list)

    def encode(self, texts, progress=None, model=None):
        if model not in SIZES:
            raise ModelError(f"The model {model} cannot be loaded.")
        self.texts[model] += texts
        rows = np.zeros((len(texts), SIZES[model]), np.float32)
        for row, text in zip(rows, texts, strict=True):
            row[[crc32(word.encode()) % len(row) for word in text.split() if len(word) > 5]] = 1
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def test_each_reader_is_ranked_by_their_own_model_and_a_broken_one_fails_alone(lab):
    models = Models()
    lab.restart(model="usual/model", encoder=models)
    for name, model in {
        "a": None,
        "b": "other/model",
        "c": "other/model",
        "d": "bad/model",
    }.items():
        lab.profile(name, model=model)
    papers = lab.announce(3)
    lab.announce(3, "robot")
    mails = lab.run()
    assert [ids_in(mail.text) for mail in mails] == [ids_of(papers)] * 4
    assert sum("Ranked by TF-IDF alone" in mail.text for mail in mails) == 1
    assert lab.report.warnings == ["d: The model bad/model cannot be loaded."]
    assert sorted(models.texts[None]) == sorted(set(models.texts[None]))
    assert sorted(models.texts[None]) == sorted(models.texts["other/model"])


def test_the_backlog_is_embedded_with_the_models_in_use(lab):
    models = Models()
    lab.restart(model="usual/model", encoder=models)
    lab.profile("a", model="other/model", paused=True)
    lab.announce(3)
    lab.profile("b", model="other/model", channels=None)
    lab.run()
    while lab.cycle.embed_backlog(2):
        pass
    assert {model: len(texts) for model, texts in models.texts.items()} == {"other/model": 3}
    lab.profile("c", channels=None)
    lab.run()
    assert lab.cycle.embed_backlog(10) == 3


def test_the_inbox_uses_each_readers_model(tmp_path, clock):
    models = Models()
    site = web.Lab(tmp_path, clock, model="usual/model", encoder=models)
    try:
        site.add("two", web.ABOUT + "model: other/model\n")
        for name, model in {"two": "other/model", "one": None}.items():
            for path in ("/", "/search?q=coverage+of+intervals"):
                before = {key: len(models.texts[key]) for key in SIZES}
                assert site.visitor(name).keys(path)
                assert [key for key in SIZES if len(models.texts[key]) > before[key]] == [model]
    finally:
        site.close()


def test_the_inbox_says_when_a_sentence_is_not_english(tmp_path, clock):
    site = web.Lab(tmp_path, clock)
    try:
        visitor, sentence = site.visitor(), "共形预测与不确定性量化"
        assert "look like English" not in visitor.get("/").text
        taught = visitor.submit("/teach", {"sentence": sentence})
        for page in (taught, visitor.get("/"), visitor.get(f"/search?q={sentence}")):
            assert "does not look like English" in page.text
            assert str(tmp_path) not in page.text
    finally:
        site.close()


def test_a_sentence_that_shares_no_word_is_not_left_to_a_shortlist(tmp_path):
    models, some = Models(), [paper("robot", number) for number in range(600)]
    with Workspace(load_settings(model="usual/model"), encoder=models) as workspace:
        reader = reader_of(workspace, tmp_path / "me.yaml", about="机器人的抓取与操作")
        recommend(workspace, reader, given=[write_papers(tmp_path / "new.jsonl", some)])
    assert {one.text for one in some} <= set(models.texts[None])
