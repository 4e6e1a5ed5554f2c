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


def test_the_subject_says_what_is_inside():
    one = [recommended(title="Small sets")]
    assert message(one).subject == "1 new paper: Small sets"
    assert message(one, kind="alert").subject == "A paper not to miss: Small sets"
    assert message(one, kind="list", label="icml").subject == "Best of icml: 1 paper"
    assert message([], ["arXiv is closed."]).subject == "No new papers: arXiv is closed."
