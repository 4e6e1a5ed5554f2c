import io
from dataclasses import replace

import pytest
from rich.console import Console

from recommender.messages.terminal import print_papers, print_results
from recommender.messages.wording import plain
from recommender.paper import Paper
from recommender.recommendation import Results
from tests.support.messages import recommended


def shown(*papers, **options):
    console = Console(file=io.StringIO(), **{"width": 80} | options)
    print_results(Results(list(papers)), console)
    return console.file.getvalue()


def test_a_paper_shows_its_row_score_title_reason_id_and_link():
    assert shown(recommended()) == (
        "1. Coverage study number 1 of prediction sets\n"
        "   Ada Example, Ben Sample\n"
        "   Score 80\n"
        "   Because you liked “A gentle introduction”\n"
        "   In common: coverage, sets\n"
        "   arxiv:2601.00001  https://arxiv.org/abs/2601.00001\n"
        "   PDF: https://arxiv.org/pdf/2601.00001\n"
    )


@pytest.mark.parametrize("terminal", [True, False])
def test_ids_and_links_stay_whole_in_a_narrow_window(terminal):
    name, link = "doi:10.1000/" + "long-" * 20, "https://example.org/" + "path/" * 30
    paper = recommended(identifiers=(name,), url=link)
    lines = shown(paper, width=40, force_terminal=terminal, color_system=None).split()
    assert name in lines
    assert link in lines


def test_a_title_wraps_in_a_terminal_and_stays_one_line_in_a_pipe(monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)
    paper = recommended(title="many words " * 20 + "end")
    lines = shown(paper, force_terminal=True, color_system=None).splitlines()
    assert max(map(len, lines)) <= 80
    assert paper.paper.title in shown(paper)
    monkeypatch.setenv("COLUMNS", "80")
    assert max(map(len, shown(paper).splitlines())) <= 80


def test_scores_that_do_not_fall_are_explained():
    low, high = (
        replace(recommended(interest=name), score=len(name) * 10) for name in ("ab", "abc")
    )
    assert "gets its turn" in " ".join(shown(low, high).split())
    assert "turn" not in shown(high, low)


def test_markup_and_escape_sequences_are_not_interpreted():
    paper = recommended(title="[bold]a[/nope] :smile: \x1b[2Jb\x1b]0;title\x07\x9b31m\nc")
    assert "[bold]a[/nope] :smile: b c\n" in shown(paper)
    assert plain("a\x1b\x00\u202eb\ud800") == "ab"


def test_marks_interests_and_the_followed_section_are_shown():
    text = shown(
        recommended(1, interest="vision", weak=True),
        recommended(2, interest="bandits", sent=True),
        recommended(3, extra=True),
    )
    wanted = ["vision", "[weak match]", "bandits", "[already sent]", "── You follow", "3.", "[you"]
    assert sorted(wanted, key=text.index) == wanted
    assert "vision" not in shown(recommended(interest="vision"))


def test_a_weak_match_that_is_only_followed_names_no_like():
    assert "Because you" in shown(recommended(extra=True))
    assert "Because you" not in shown(recommended(extra=True, weak=True))


def test_a_paper_without_a_title_shows_its_opening_words():
    console = Console(file=io.StringIO())
    print_papers([Paper(abstract="We bound $n^2$ things.")], console)
    assert console.file.getvalue().startswith("1. We bound n² things.\n")
