"""How the lines at the top of a reply are read."""

from email.message import EmailMessage

import pytest

from recommender.messages import replies

LINK, ARXIV = "https://arxiv.org/abs/2107.07511v2", "arxiv:2107.07511"


def read(text, subtype="plain", subject="Re: 3 new papers [#abcdefghijklmnop]"):
    mail = EmailMessage()
    mail["Subject"] = subject
    mail.set_content(text, subtype=subtype)
    reply = replies.read(mail)
    return ", ".join(f"{one.verb} {one.paper}" for one in reply.commands), reply.unclear


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("LIKE 1,3", "like 1, like 3"),
        ("Like: #1 and 3. Dislike 2!", "like 1, like 3, dislike 2"),
        ("save 2-4", "save 2, save 3, save 4"),
        ("ｌｉｋｅ　１，２", "like 1, like 2"),
        ("like1\n\n\nresume", "like 1, resume None"),
        (LINK, f"like {ARXIV}"),
        (f"A good one: <{LINK}>", f"like {ARXIV}"),
        (f"Human-like agents that pause {LINK}", f"like {ARXIV}"),
        (f"dislike {LINK}", f"dislike {ARXIV}"),
        ("Save https://doi.org/10.1038/Nature14539.", "save doi:10.1038/nature14539"),
        (f"like 1\n\nAda\nOur new paper: {LINK}", "like 1"),
        (f"like 1\n-- \n{LINK}", "like 1"),
        (f"like 1\n\n在 2026-06-10，papers 写道：\nlike 2\n{LINK}", "like 1"),
        ("like 1\n> like 2", "like 1"),
    ],
)
def test_commands_are_read_as_people_type_them(text, meant):
    assert read(text) == (meant, [])


@pytest.mark.parametrize(
    "text",
    [
        *("I don't like 1", "like 1 but not 2", "like", "like 3-1", "like 1234", "like 1.5"),
        *("pause 2", "1 3", f"I don't like {LINK}", f"like 1 and {LINK}", f"I dislike {LINK}"),
    ],
)
def test_what_is_unclear_does_nothing_and_is_reported(text):
    assert read(text) == ("", [text])


def test_a_link_that_shows_only_its_title_counts():
    page = f'<div><a href="{LINK}"><table><tr><td>A title</table></a></div>'
    assert read(page, "html")[0] == f"like {ARXIV}"


def test_a_button_counts_by_its_subject_and_a_title_never_does():
    assert read(LINK, subject="[EXTERNAL] save 12 [#abcdefghijklmnop]") == ("save 12", [])
    assert read("", subject="Re: 1 new paper: like 2 [#abcdefghijklmnop]") == ("", [])
