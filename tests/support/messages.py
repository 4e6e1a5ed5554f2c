"""Recommendations and messages to show and send: ordinary, huge and hostile."""

import datetime as dt
from html.parser import HTMLParser

from recommender.messages.message import Message
from recommender.paper import Paper
from recommender.recommendation import Like, Reasons, Recommendation

HOSTILE = '<script>x</script> <!channel> @everyone <at user_id="all"> [a](javascript:b)\r\n$a<b$'


class InboxLinks:
    def vote(self, paper_id, action):
        return f"https://inbox.example.org/{action}?token={'t' * 120}&paper={len(paper_id)}"

    def rate(self):
        return "https://inbox.example.org/rate?t=token"

    def settings(self):
        return "https://inbox.example.org/settings"

    def pause(self):
        return f"https://inbox.example.org/stop?t={'t' * 120}"


def recommended(number=1, *, score=80, interest="", extra=False, weak=False, sent=False, **fields):
    usual = {
        "title": f"Coverage study number {number} of prediction sets",
        "abstract": "We study coverage. The sets are small.",
        "authors": ("Ada Example", "Ben Sample"),
        "url": f"https://arxiv.org/abs/2601.{number:05}",
        "identifiers": (f"arxiv:2601.{number:05}",),
    }
    paper = Paper(**usual | fields)
    like = Like("arxiv:2107.07511", "A gentle introduction")
    return Recommendation(
        paper=paper,
        score=score,
        reasons=Reasons(likes=(like,), words=("coverage", "sets"), sentence=paper.abstract),
        interest=interest,
        followed="author Ada Example" if extra else "",
        extra=extra,
        weak=weak,
        sent=sent,
    )


def hostile():
    """Every field that comes from outside holds every trick."""
    paper = Paper(
        title=HOSTILE,
        abstract=HOSTILE,
        authors=("<script>@everyone", "<!channel>](javascript:b)", '<at user_id="all">'),
        venue="<script>",
        url="javascript:alert(1)",
        given_id=f"`{HOSTILE}",
    )
    reasons = Reasons(likes=(Like("x", HOSTILE),), words=("@everyone",), sentence=HOSTILE)
    return Recommendation(
        paper=paper, score=70, reasons=reasons, interest=HOSTILE, followed=HOSTILE
    )


def message(papers=(), notes=(), **fields):
    usual = {"kind": "digest", "reader": "me", "day": dt.date(2026, 2, 3), "host": "lab-server"}
    return Message(papers=list(papers), notes=list(notes), **usual | fields)


def hostile_message():
    papers = [hostile(), recommended(2, interest="other", url="https://example.org/a)|<b>@here")]
    return message(papers, [HOSTILE], label=HOSTILE, reader="@everyone", host="<!channel>")


class Html(HTMLParser):
    """The tags, attributes and text that a parser finds."""

    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(str(markup))
        self.close()

    @property
    def links(self):
        return [value for name, value in self.attributes if name == "href"]

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data
