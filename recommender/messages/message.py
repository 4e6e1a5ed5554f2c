"""What a reader is told at one time, and each paper in it, before a channel shapes it."""

import datetime as dt
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol, get_args
from urllib.parse import quote

from recommender.messages import wording
from recommender.messages.formulas import to_text
from recommender.messages.wording import count, plain, shorten, web_link
from recommender.paper import Paper
from recommender.recommendation import Figure, Reasons, Recommendation


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    id: str
    title: str
    link: str
    """An http(s) address, or nothing."""
    number: int = 0
    """Its place in a message, from 1. The count runs on through all the message's parts."""
    resources: tuple[tuple[str, str], ...] = ()
    """The label and address of its PDF and its code."""
    byline: str = ""
    marks: tuple[str, ...] = ()
    score: int | None = None
    interest: str = ""
    lead: str = ""
    """The words before `like`, such as "Because you liked"."""
    like: str = ""
    words: tuple[str, ...] = ()
    sentence: str = ""
    summary: str = ""
    """With the words that mark it as machine-written. It takes the sentence's place."""
    remarks: tuple[str, ...] = ()
    section: str = ""
    """The heading that it stands under in a message."""
    votes: tuple[tuple[str, str], ...] = ()
    """The label and address of each vote link."""
    figure: Figure | None = None

    @property
    def reason(self) -> str:
        """Why the paper is here, in one line."""
        if not self.like:
            return f"In common: {', '.join(self.words[:4])}" if self.words else ""
        like = f"{self.lead} “{shorten(self.like, 60)}”"
        return " · ".join(filter(None, (like, ", ".join(self.words[:2]))))

    def brief(self) -> "Entry":
        """The entry without byline, sentence and summary, for where room is short."""
        like = shorten(self.like, 60)
        words, remarks = () if like else self.words, tuple(shorten(r, 150) for r in self.remarks)
        return replace(
            self, byline="", sentence="", summary="", like=like, words=words, remarks=remarks
        )


def line(text: str, most: int) -> str:
    return shorten(to_text(plain(text[: most * 10])), most)


def paper_entry(paper: Paper) -> Entry:
    return Entry(
        id=plain(paper.id),
        title=line(paper.heading, 400) or "Untitled",
        link=wording.web_link(paper.url),
        resources=wording.resources(paper),
        byline=wording.byline(paper),
        marks=("withdrawn",) if paper.withdrawn else (),
    )


def recommendation_entry(recommendation: Recommendation) -> Entry:
    lead, like = wording.nearest_like(recommendation)
    return replace(
        paper_entry(recommendation.paper),
        marks=tuple(wording.marks(recommendation)),
        score=recommendation.score,
        interest=line(recommendation.interest, 80),
        lead=lead,
        like=line(like, 120),
        words=tuple(line(word, 40) for word in recommendation.reasons.words[:6]),
        sentence=line(recommendation.reasons.sentence, 360),
        summary=(summary := line(recommendation.summary, 500)) and f"{wording.SUMMARY} {summary}",
        remarks=tuple(line(remark, 500) for remark in wording.remarks(recommendation)),
    )


def for_message(pick: Recommendation, is_personal: bool) -> Recommendation:
    """Remove what a message must not hold: a draft's name and text, and shared, all about likes."""
    if not is_personal:  # by naming what stays, so that a new kind of reason is personal
        reasons = Reasons(words=pick.reasons.words, sentence=pick.reasons.sentence)
        pick = replace(pick, reasons=reasons, draft="", uncited=False)
    return replace(pick, draft=pick.draft and "your draft", passage="")


Button = Literal["like", "dislike", "save"]
MessageKind = Literal["digest", "alert", "list", "notice"]


class Links(Protocol):
    """Signed addresses in the web inbox."""

    def vote(self, paper_id: str, action: Button) -> str: ...

    def rate(self) -> str: ...

    def settings(self) -> str: ...

    def pause(self) -> str: ...


@dataclass(frozen=True, slots=True)
class ReplyTo:
    """Where the answers to a mail go, and the token by which they name it."""

    address: str
    token: str

    def subject(self, words: str) -> str:
        return f"{words} [#{self.token}]"

    def vote(self, number: int, action: Button) -> str:
        """A `mailto:` link. Its spaces are %20, since Outlook shows a + as it is."""
        subject = self.subject(f"{action} {number}")
        return f"mailto:{quote(self.address, safe='@')}?subject={quote(subject)}"


@dataclass(frozen=True, slots=True)
class Message:
    kind: MessageKind
    reader: str
    day: dt.date
    papers: list[Recommendation]
    notes: list[str]
    """Sentences that explain silence or trouble. A message may have notes and no papers."""
    label: str = ""
    """The name of a conference list, or what a notice is about."""
    links: Links | None = None
    host: str = ""
    """The machine that holds the profile, if it outlasts the sending."""
    button: tuple[str, str] | None = None
    """The label and address of the one thing that a notice asks for."""
    is_personal: bool = False
    """Only the reader gets it, so it may name their likes and hold links that vote or pause."""
    is_named: bool = False
    """Its headline names the profile, since others' messages may come to the same place."""
    reply_to: ReplyTo | None = None
    how_to_vote: str = ""
    """One line on how to vote without the inbox, or on how to set that up."""

    figures: Mapping[str, Figure] = field(default_factory=dict)
    """By the paper's id."""
    span: str = ""
    """In a mail that holds only some of the papers, their numbers, as in "1–45 of "."""

    @property
    def amount(self) -> str:
        return self.span + count(len(self.papers), "paper")

    @property
    def headline(self) -> str:
        """What kind of message it is. It holds no text from outside, so it needs no escaping."""
        papers = len(self.papers)
        name = " ".join(re.findall(r"[^\W_]+", self.reader)) if self.is_named else ""
        headlines = {
            "digest": count(papers, "new paper") if papers else "No new papers",
            "alert": "A paper not to miss" if papers == 1 else f"{papers} papers not to miss",
            "list": f"{count(papers, 'pick')} from a new list",
            "notice": "Notice from paper-recommender",
        }
        return self.span + headlines[self.kind] + (name and f" for {name}")

    @property
    def subject(self) -> str:
        """The headline, with the label or the best paper."""
        if self.kind == "list" and self.label:
            whose = f" for {plain(self.reader)}" if self.is_named else ""
            return f"Best of {line(self.label, 80)}{whose}: {self.amount}"
        if self.kind == "notice" and self.label:
            return f"paper-recommender: {line(self.label, 80)}"
        first = self.papers[0].paper.heading if self.papers else next(iter(self.notes), "")
        topic = line(self.label or first, 90)
        return f"{self.headline}: {topic}" if topic else self.headline

    @property
    def date(self) -> str:
        return f"{self.day:%A}, {self.day.day} {self.day:%B %Y}"

    @property
    def settings_link(self) -> str:
        return web_link(self.links.settings()) if self.links else ""

    @property
    def rate_link(self) -> str:
        """The page on which all the papers are rated, if there are several."""
        is_offered = self.is_personal and len(self.papers) > 1
        return web_link(self.links.rate()) if self.links and is_offered else ""

    @property
    def pause_link(self) -> str:
        return web_link(self.links.pause()) if self.links and self.is_personal else ""

    @property
    def how_to_stop(self) -> str:
        """How to stop the messages, for a mail that has no link for it."""
        if not self.reader:
            return "To stop these notices, unset RECOMMEND_OPERATOR_URL."
        if self.reply_to:
            return "To stop these messages, reply “pause”. The reply “resume” starts them again."
        where = f" on {line(self.host, 80)}" if self.host else ""
        return (
            f"To stop these messages, write “paused: true” in the profile {plain(self.reader)}"
            f"{where}, or ask whoever runs it."
        )

    def entries(self) -> list[tuple[str, Entry]]:
        """Each paper's id and entry, numbered in the order of their sections."""
        entries = []
        for number, (heading, place) in enumerate(wording.in_order(self.papers), 1):
            pick = self.papers[place]
            entry = replace(self._entry(pick, number), section=line(heading, 80))
            entries.append((pick.paper.id, entry))
        return entries

    def _entry(self, recommendation: Recommendation, number: int) -> Entry:
        entry = recommendation_entry(for_message(recommendation, self.is_personal))
        links: dict[Button, str] = {}
        if self.links and self.is_personal:
            paper_id = recommendation.paper.id
            links = {name: web_link(self.links.vote(paper_id, name)) for name in get_args(Button)}
        elif self.reply_to:
            links = {name: self.reply_to.vote(number, name) for name in get_args(Button)}
        votes = tuple((name.title(), link) for name, link in links.items() if link)
        figure = self.figures.get(recommendation.paper.id)
        if figure and (self.is_personal or figure.may_share):
            entry = replace(entry, figure=replace(figure, caption=line(figure.caption, 160)))
        return replace(entry, number=number, votes=votes)
