"""What a reader is told at one time, and each paper in it, before a channel shapes it."""

import datetime as dt
import re
import shlex
from dataclasses import dataclass, replace
from typing import Literal, Protocol

from recommender.messages import wording
from recommender.messages.formulas import to_text
from recommender.messages.wording import count, plain, shorten, web_link
from recommender.paper import Paper
from recommender.recommendation import Reasons, Recommendation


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
    command: str = ""
    """How to like it where there are no vote links."""

    def brief(self) -> "Entry":
        """What is left of it where room is short."""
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

_ACTIONS: tuple[Button, ...] = ("like", "dislike", "save")


class Links(Protocol):
    """Signed addresses in the web inbox."""

    def vote(self, paper_id: str, action: Button) -> str: ...

    def settings(self) -> str: ...

    def pause(self) -> str: ...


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
    """The machine on which to run `recommend like`, named where there are no links."""
    button: tuple[str, str] | None = None
    """The label and address of the one thing that a notice asks for."""
    is_personal: bool = False
    """Only the reader gets it, so it may name their likes and hold links that vote or pause."""
    is_named: bool = False
    """Its headline names the profile, since others' messages may come to the same place."""

    @property
    def headline(self) -> str:
        """What kind of message it is. It holds no text from outside, so it needs no escaping."""
        papers = len(self.papers)
        name = " ".join(re.findall(r"[^\W_]+", self.reader)) if self.is_named else ""
        return {
            "digest": count(papers, "new paper") if papers else "No new papers",
            "alert": "A paper not to miss" if papers == 1 else f"{papers} papers not to miss",
            "list": f"{count(papers, 'pick')} from a new list",
            "notice": "Notice from paper-recommender",
        }[self.kind] + (name and f" for {name}")

    @property
    def subject(self) -> str:
        """The headline, with the label or the best paper."""
        if self.kind == "list" and self.label:
            whose = f" for {plain(self.reader)}" if self.is_named else ""
            return f"Best of {line(self.label, 80)}{whose}: {count(len(self.papers), 'paper')}"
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
    def pause_link(self) -> str:
        return web_link(self.links.pause()) if self.links and self.is_personal else ""

    @property
    def how_to_stop(self) -> str:
        """Said in a mail that has no link for it."""
        if not self.reader:
            return "To stop these notices, unset RECOMMEND_OPERATOR_URL."
        machine = line(self.host, 80) or "the machine that sent this"
        return (
            f"To stop these messages, write “paused: true” in the profile {plain(self.reader)} on "
            f"{machine}, or ask whoever runs it."
        )

    @property
    def how_to_vote(self) -> str:
        """Said once, where papers carry a command in place of links."""
        if self.links or all(paper.members for paper in self.papers):
            return ""
        machine = line(self.host, 80) or "the machine that sent this"
        return f"To vote, run a paper's command on {machine}. In place of like: dislike or save."

    def entries(self) -> list[tuple[str, Entry]]:
        """Each paper's id and entry, numbered in the order of their sections."""
        entries = []
        for number, (heading, place) in enumerate(wording.in_order(self.papers), 1):
            pick = self.papers[place]
            entry = replace(self._entry(pick), number=number, section=line(heading, 80))
            entries.append((pick.paper.id, entry))
        return entries

    def _entry(self, recommendation: Recommendation) -> Entry:
        entry = recommendation_entry(for_message(recommendation, self.is_personal))
        if recommendation.members:  # a group has no taste of its own to vote for
            return entry
        if self.links is None:
            return replace(entry, command=self._command(entry.id))
        if not self.is_personal:
            return entry
        paper_id = recommendation.paper.id
        votes = ((name.title(), web_link(self.links.vote(paper_id, name))) for name in _ACTIONS)
        return replace(entry, votes=tuple(vote for vote in votes if vote[1]))

    def _command(self, paper_id: str) -> str:
        profile = ["--profile", plain(self.reader)] if self.reader else []
        if paper_id.isdecimal():  # or it could be taken for a row of the last list
            paper_id = f"id:{paper_id}"
        words = [*profile, "--", paper_id] if paper_id.startswith("-") else [paper_id, *profile]
        return shlex.join(["recommend", "like", *words])
