"""What is said about a paper, in the same words wherever it is shown."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from recommender.links import code_link, pdf_link
from recommender.paper import Paper
from recommender.recommendation import Recommendation
from recommender.text import tidy

FOLLOWED, CITING = "You follow", "New citations"
SUMMARY = "AI summary:"

_ESCAPE_SEQUENCE = re.compile(r"\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]")
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#\\]", re.IGNORECASE)
_LONGEST_LINK = 2000


def plain(text: str) -> str:
    """One line, with no control characters or escape sequences."""
    return tidy(_ESCAPE_SEQUENCE.sub("", text))


def shorten(text: str, most: int) -> str:
    """At most so many characters, cut between words where there are any."""
    if len(text) <= most:
        return text
    start = text[: max(most - 1, 0)]
    words = text[:most].rpartition(" ")[0]
    return (words if len(words) > most * 0.6 else start).rstrip(" ,;:") + "…"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def web_link(url: str) -> str:
    """The address if it is http(s), with nothing in it that could end a link; otherwise ""."""
    url = plain(url)
    if not _WEB_ADDRESS.match(url) or len(url) > _LONGEST_LINK:
        return ""
    return quote(url, safe="%/:?#[]@!$&()*+,;=~")


def resources(paper: Paper) -> tuple[tuple[str, str], ...]:
    """The label and address of the paper's PDF and of its code, where they are known."""
    links = ("PDF", web_link(pdf_link(paper))), ("Code", web_link(code_link(paper)))
    return tuple(link for link in links if link[1])


def byline(paper: Paper) -> str:
    """The authors and venue, as in `A. One, B. Two, C. Three and 4 more · Nature 2021`."""
    shown = paper.authors if len(paper.authors) <= 4 else paper.authors[:3]
    people = ", ".join(shorten(plain(name), 50) for name in shown)
    if others := len(paper.authors) - len(shown):
        people += f" and {others:,} more"
    place = shorten(plain(paper.venue or next(iter(paper.categories), "")), 60)
    year = str(paper.year or "")
    if year not in place:
        place = f"{place} {year}".strip()
    return " · ".join(filter(None, (people, place)))


def nearest_like(recommendation: Recommendation) -> tuple[str, str]:
    """The words that lead up to the like that counted most, and its title; or two blanks."""
    is_only_followed = recommendation.followed and recommendation.weak
    for like in () if is_only_followed else recommendation.reasons.likes:
        return "Because you liked" if like.id else "Because you asked for", like.title or like.id
    return "", ""


def reasons(recommendation: Recommendation) -> list[str]:
    """Why the paper is here, as one or more sentences."""
    lead, like = nearest_like(recommendation)
    sentences = remarks(recommendation)
    if recommendation.followed:
        sentences.append(f"You follow {recommendation.followed}.")
    if like:
        sentences.append(f"{lead} “{like}”.")
    if words := recommendation.reasons.words:
        sentences.append(f"In common: {', '.join(words)}.")
    return sentences or ["No like or word stands out; it is ranked by overall similarity."]


def remarks(recommendation: Recommendation) -> list[str]:
    """Who wrote it, what it cites, which draft it is like, and whom in a group it is for."""
    cites, draft, members = recommendation.cites, recommendation.draft, recommendation.members
    authors, cited = recommendation.reasons.authors, [o.title for o in recommendation.reasons.cited]
    author, likes = (shorten(plain(authors[0].name), 50), authors[0].likes) if authors else ("", 0)
    passage = f", which says: “{recommendation.passage}”" if recommendation.passage else "."
    applies = {
        f"By {author}, an author of {count(likes, 'paper')} you liked.": bool(authors),
        f"Cites {_titles(cites)}.": bool(cites),
        f"Cites {count(len(cited), 'paper')} that you liked: {_titles(cited)}.": bool(cited),
        f"{'Compared with' if recommendation.weak else 'Close to'} {draft}{passage}": bool(draft),
        f"For {', '.join(members)}.": bool(members),
    }
    return [remark for remark, it_does in applies.items() if it_does]


def _titles(titles: Sequence[str]) -> str:
    first = " and ".join(f"“{shorten(plain(title), 100)}”" for title in titles[:3])
    return f"{first} and {len(titles) - 3} more" if titles[3:] else first


def marks(recommendation: Recommendation) -> list[str]:
    """What a reader should know before opening the paper."""
    applies = {
        "withdrawn": recommendation.paper.withdrawn,
        f"you follow {shorten(plain(recommendation.followed), 80)}": bool(recommendation.followed),
        "self-citation": recommendation.self_citation,
        "not cited in your draft": recommendation.uncited,
        # Beside a draft, `weak` says only that it is no rival, as its remark does.
        "weak match": recommendation.weak and not recommendation.draft,
        "already sent": recommendation.sent,
    }
    return [mark for mark, it_does in applies.items() if it_does]


def has_several_interests(papers: Sequence[Recommendation]) -> bool:
    return len({paper.interest for paper in papers if not paper.extra}) > 1


def extra_section(recommendation: Recommendation) -> str:
    """The heading of a paper that is not listed for its score."""
    if recommendation.section:
        return f"To cite in {plain(recommendation.section)}"
    return "" if not recommendation.extra else CITING if recommendation.cites else FOLLOWED


def sections(papers: Sequence[Recommendation]) -> dict[str, list[int]]:
    """Group the papers' places by interest, the best first. The extra sections come last."""
    several, found = has_several_interests(papers), dict[str, list[int]]()
    for place, paper in sorted(enumerate(papers), key=lambda entry: entry[1].extra):
        interest = (paper.interest or "Other papers") if several else ""
        found.setdefault(extra_section(paper) or interest, []).append(place)
    for places in found.values():
        places.sort(key=lambda place: (-len(papers[place].members), -papers[place].score))
    return found


def in_order(papers: Sequence[Recommendation]) -> list[tuple[str, int]]:
    """Each paper's heading and place, in the order in which a message numbers them."""
    return [(heading, place) for heading, places in sections(papers).items() for place in places]
