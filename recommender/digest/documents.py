"""A list of papers to read outside the terminal: Markdown, or one HTML page that needs nothing."""

from collections.abc import Sequence
from dataclasses import replace

from recommender.digest.chat import write_entry
from recommender.digest.entry import Entry, paper_entry, recommendation_entry
from recommender.digest.markup import Markdown
from recommender.digest.templating import fill
from recommender.digest.wording import FOLLOWED, has_several_interests, plain
from recommender.paper import Paper
from recommender.recommendation import Recommendation


def markdown(
    title: str, papers: Sequence[Paper], ranked: Sequence[Recommendation], notes: Sequence[str]
) -> str:
    markup = Markdown()
    blocks = [f"# {markup.text(title)}", *(f"> {markup.text(note)}" for note in notes)]
    section = ""
    for row, entry in enumerate(_entries(papers, ranked), 1):
        if entry.section != section:
            section = entry.section
            blocks.append(f"## {section}")
        text = f"{row}. {write_entry(entry, markup)}{markup.NEWLINE}{markup.code(entry.id)}"
        blocks.append(text.replace("\n", "\n" + " " * len(f"{row}. ")))
    return "\n\n".join(blocks) + "\n"


def html(
    title: str, papers: Sequence[Paper], ranked: Sequence[Recommendation], notes: Sequence[str]
) -> str:
    rows = [
        (entry, plain(paper.heading), plain(paper.abstract))
        for entry, paper in zip(_entries(papers, ranked), papers, strict=True)
    ]
    return fill("page.html", title=title, rows=rows, notes=notes)


def _entries(papers: Sequence[Paper], ranked: Sequence[Recommendation]) -> list[Entry]:
    """These stay in rank order, so the interest is a mark and not a heading."""
    if not ranked:
        return [paper_entry(paper) for paper in papers]
    several = has_several_interests(ranked)
    entries = []
    for paper in ranked:
        entry = recommendation_entry(paper)
        marks = (entry.interest, *entry.marks) if several and entry.interest else entry.marks
        entries.append(replace(entry, marks=marks, section=FOLLOWED if paper.extra else ""))
    return entries
