import shlex

import pytest

from tests.support.messages import message, recommended


def test_papers_are_grouped_by_interest_with_the_followed_last():
    papers = [recommended(n, interest=name) for n, name in enumerate("aba")]
    entries = message([recommended(9, extra=True), *papers]).entries()
    assert [(name[-1], entry.section) for name, entry in entries] == [
        ("0", "a"),
        ("2", "a"),
        ("1", "b"),
        ("9", "You follow"),
    ]


@pytest.mark.parametrize("name", ["arxiv:2601.00001", "a; rm $(x) 'b'", "--help"])
def test_the_like_command_is_safe_to_paste(name):
    ((_, entry),) = message([recommended(given_id=name)], reader="Ada's lab").entries()
    profile = ["--profile", "Ada's lab"]
    arguments = [*profile, "--", name] if name == "--help" else [name, *profile]
    assert shlex.split(entry.command) == ["recommend", "like", *arguments]


def test_the_subject_says_what_is_inside():
    one = [recommended(title="Small sets")]
    assert message(one).subject == "1 new paper: Small sets"
    assert message(one, kind="alert").subject == "A paper not to miss: Small sets"
    assert message(one, kind="list", label="icml").subject == "Best of icml: 1 paper"
    assert message([], ["arXiv is closed."]).subject == "No new papers: arXiv is closed."
