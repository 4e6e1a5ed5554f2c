import json
import threading
from dataclasses import replace

import pytest

from daemon.admin.doctor import examine
from daemon.admin.github.repository import write_repository
from daemon.compose import summaries
from recommender.profile import load_profile
from tests.support.http import Answer, Server
from tests.support.lab import ids_in, ids_of
from tests.support.messages import HOSTILE, Html
from tests.support.shelf import write_profile

KEY = "sk-not-to-be-seen"


def says(text, finish="stop"):
    return {"choices": [{"message": {"content": text}, "finish_reason": finish}]}


def prompts(llm):
    return [request.json()["messages"][0]["content"] for request in llm.requests]


@pytest.fixture
def llm():
    with Server() as server:
        server.on("/v1/chat/completions", says("It shrinks the sets."))
        server.keys = {"url": f"{server.url}/v1/", "model": "small", "key": KEY}
        yield server


def test_each_paper_is_summed_up_once_for_all_readers_of_a_language(lab, llm):
    write_profile(lab.profiles / "_defaults.yaml", summaries=llm.keys)
    lab.profile("ada"), lab.profile("ben"), lab.profile("cy", summaries={"language": "zh"})
    lab.profile("di", summaries="off")
    lab.announce(2)
    mails = lab.run()
    assert [mail.text.count("AI summary: It shrinks the sets.") for mail in mails] == [2, 2, 2, 0]
    assert "AI summary: It shrinks the sets." in Html(mails[0].html).text
    assert ["Chinese" in prompt for prompt in prompts(llm)] == [False, False, True, True]
    assert {request.headers["Authorization"] for request in llm.requests} == {f"Bearer {KEY}"}


def test_the_labs_key_does_not_go_to_a_profiles_own_endpoint(lab, llm):
    write_profile(lab.profiles / "_defaults.yaml", summaries=llm.keys)
    file = lab.profile(summaries={"url": f"{llm.url}/mine", "model": "mine"})
    assert load_profile(file).summaries.key == ""


def test_only_what_a_public_source_said_is_sent(lab, llm):
    (public,), (private,) = lab.announce(1), lab.papers(1)
    annotated = replace(public, abstract=f"{public.abstract} My own remark.")
    sources = [{"file": str(lab.drop("review.json", [annotated, private]))}]
    lab.profile(summaries=llm.keys, sources=[*sources, {"arxiv": ["cs.LG"]}])
    (mail,) = lab.run()
    assert ids_in(mail.text) == ids_of([public, private])
    (prompt,) = prompts(llm)
    assert public.abstract in prompt
    assert "remark" not in prompt


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        (says("<think>Hm. So.</think>\n**One** is. Two is. Three is."), "One is. Two is."),
        (says("One is. Two is cut", "length"), "One is."),
        (says("Go to https://example.org/x or example.org/y now."), "Go to or now."),
        (says(f"\x1b[31mThe key is {KEY}"), "The key is ***"),
        (says("[THINK]Hm.[/THINK]Here is a short summary: One is."), "One is."),
        (says("Okay, the user wants two sentences.\n\n**Summary:** One is."), "One is."),
        (says("<|channel|>analysis<|message|>Hm.<|channel|>final<|message|>One is."), "One is."),
        (says("I-BERT is small. Type I errors fall."), "I-BERT is small. Type I errors fall."),
        (says("一是。二是。三是。"), "一是。二是。"),
    ],
)
def test_a_summary_is_two_plain_sentences_at_most(lab, llm, reply, shown):
    llm.on("/v1/chat/completions", reply)
    lab.profile(summaries=llm.keys)
    lab.announce(1)
    assert f"AI summary: {shown}" in lab.run()[0].text.splitlines()


def test_markup_in_a_summary_stays_text(lab, llm):
    llm.on("/v1/chat/completions", says(f"<img src=x {HOSTILE}"))
    lab.profile(summaries=llm.keys)
    lab.announce(1)
    page = Html(lab.run()[0].html)
    assert "@everyone" in page.text
    assert not page.tags & {"script", "img", "at"}


@pytest.mark.parametrize(
    ("reply", "asked"),
    [
        (Answer(f"Wrong key {KEY}", 401), 1),
        (Answer(status=503), 3),
        (Answer(status=429, headers={"Retry-After": 600}), 1),
        (Answer(status=400), 4),
        ("<html>", 1),
        (says(["parts"]), 1),
        (says("<think>And yet"), 4),
        (says("I'm sorry, but I can't help with that."), 4),
        (says("Es tut mir leid, dabei kann ich nicht helfen."), 4),
        (says("Okay, let me see. The user wants a summary.\n\nWait, is it short?"), 4),
        (says("It was about to", "content_filter"), 4),
    ],
)
def test_the_quoted_sentence_stands_in_when_the_endpoint_fails(lab, llm, reply, asked):
    llm.on("/v1/chat/completions", reply)
    lab.profile("ada", summaries=llm.keys), lab.profile("ben", summaries=llm.keys)
    papers = lab.announce(2)
    mails = lab.run()
    assert [ids_in(mail.text) for mail in mails] == [ids_of(papers)] * 2
    assert [line[0] for line in mails[0].text.splitlines() if line].count("“") == 2
    assert len(llm.requests) == asked
    assert any("summaries are missing" in line for line in lab.report.warnings)
    assert KEY not in str(lab.report)


@pytest.mark.parametrize(
    ("said", "written"),
    [("small is not a valid model ID", 0), ("It triggered the content management policy", 1)],
)
def test_a_rejection_is_quoted_and_only_a_filter_lets_the_next_paper_be_tried(
    lab, llm, said, written
):
    rejection = Answer([{"error": {"code": 400, "message": f"{said} ({KEY})"}}], 400)
    llm.on("/v1/chat/completions", rejection, says("One is."))
    lab.profile(summaries=llm.keys)
    lab.announce(2)
    assert lab.run()[0].text.count("AI summary") == written
    assert f"{said} (***)" in " ".join(lab.report.warnings)


def test_a_slow_endpoint_holds_a_whole_lab_for_less_than_two_minutes(lab, llm):
    llm.on("/v1/chat/completions", lambda _: (lab.clock.advance(seconds=25), says("Slow."))[1])
    for language in ("de", "fr", "zh"):
        lab.profile(language, summaries=llm.keys | {"language": language})
    lab.announce(3)
    assert [mail.text.count("AI summary") for mail in lab.run()] == [3, 1, 0]


def test_an_endpoint_that_never_answers_is_given_up(lab, llm, monkeypatch):
    monkeypatch.setattr(summaries, "PATIENCE", 0.2)
    done = threading.Event()
    llm.on("/v1/chat/completions", lambda _: done.wait())
    lab.profile(summaries=llm.keys)
    papers = lab.announce(2)
    (mail,) = lab.run()
    done.set()
    assert ids_in(mail.text) == ids_of(papers)


def test_the_key_stays_out_of_the_store_and_of_a_repository(lab, llm, tmp_path):
    lab.profile("ada", summaries=llm.keys)
    lab.profile("ben", summaries=llm.keys | {"key": "${LLM_KEY}"})
    lab.announce(1)
    lab.run()
    settings = lab.workspace.settings.model_copy(update={"profiles": lab.profiles})
    write_repository(settings, repository := tmp_path / "repository", force=False)
    files = [*settings.data_dir.rglob("*"), *repository.glob("[ps]*/*.[yj]*")]
    assert not [file for file in files if file.is_file() and KEY.encode() in file.read_bytes()]
    name = load_profile(repository / "profiles/ada.yaml").summaries.key.strip("${}")
    workflow = (repository / ".github/workflows/digest.yml").read_text()
    assert f"secrets.{name} " in workflow
    assert "secrets.LLM_KEY " in workflow


def test_doctor_asks_for_a_summary(lab, llm):
    llm.on("/v1/chat/completions", says("It ranks."), Answer(json.dumps({"error": "no"}), 404))
    lab.profile(summaries=llm.keys)
    settings = lab.workspace.settings.model_copy(update={"profiles": lab.profiles})
    good, bad = (c for _ in "12" for c in examine(settings, False) if c.part == "summaries")
    assert (good.ok, good.summary) == (True, "me: small writes “It ranks.”")
    assert not bad.ok
    assert "lacks small" in bad.summary
