"""A list of papers as a file: JSON, Markdown, HTML, BibTeX or CSV."""

import csv
import io
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from recommender.errors import UsageError
from recommender.links import code_link, pdf_link
from recommender.messages.chat import write_entry
from recommender.messages.markup import Markdown
from recommender.messages.message import Entry, paper_entry, recommendation_entry
from recommender.messages.wording import extra_section, has_several_interests, plain, reasons
from recommender.paper import Paper
from recommender.recommendation import Recommendation, Results

FORMATS = ("json", "markdown", "html", "bibtex", "csv")

_PAPER_COLUMNS = ("id", "title", "authors", "year", "date", "venue", "url", "identifiers")
_SCORE_COLUMNS = ("score", "interest", "reasons", "weak", "sent", "followed")
_OCCASIONAL = ("cites", "self_citation", "draft", "passage", "uncited", "members", "summary")
# JSON leaves these as they are, but terminals obey the first kind and UTF-8 lacks the second.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def render(results: Results, format: str) -> str:
    """Recommendations in this format, in rank order."""
    papers, warnings = results.papers, results.warnings
    if format in ("json", "csv", "bibtex"):  # a program expects each paper once, and `top` of them
        papers = [paper for paper in papers if not paper.section]
    if format == "json":
        sections = [
            {"heading": heading, "papers": list(map(recommendation_record, some))}
            for heading, some in groupby(results.papers, lambda paper: paper.section)
            if heading
        ]
        more = {"sections": sections} if any(paper.draft for paper in papers) else {}
        return _json([recommendation_record(paper) for paper in papers], warnings, **more)
    if format == "csv":
        return _csv([recommendation_record(paper) for paper in papers], _SCORE_COLUMNS)
    return _document(
        [paper.paper for paper in papers], papers, format, "Recommended papers", warnings
    )


def render_papers(papers: Sequence[Paper], format: str, warnings: Sequence[str] = ()) -> str:
    """Papers without scores, in this format."""
    if format == "json":
        return _json([paper_record(paper) for paper in papers], warnings)
    if format == "csv":
        return _csv([paper_record(paper) for paper in papers], ())
    return _document(papers, [], format, "Papers", warnings)


def for_a_file(text: str, format: str) -> str:
    """The text as it is saved. CSV gets a byte-order mark, without which Excel misreads it."""
    return f"\ufeff{text}" if format == "csv" else text


def _json(records: list[dict[str, Any]], warnings: Sequence[str], **more: object) -> str:
    document = {"papers": records, "warnings": list(warnings), **more}
    text = json.dumps(document, ensure_ascii=False, indent=2)
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def _csv(records: list[dict[str, Any]], more_columns: Sequence[str]) -> str:
    columns = (*_PAPER_COLUMNS, *more_columns, "abstract")
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(record[column]) for column in columns] for record in records)
    return output.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, list):
        value = "; ".join(value)
    elif isinstance(value, bool):
        value = "yes" if value else "no"
    written = "" if value is None else str(value)
    text = plain(written)
    # A spreadsheet would run such a cell as a formula.
    is_formula = written.startswith(("\t", "\r")) or text.startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text


def _document(
    papers: Sequence[Paper],
    recommendations: Sequence[Recommendation],
    format: str,
    title: str,
    warnings: Sequence[str],
) -> str:
    if format == "bibtex":
        from recommender.messages import bibtex

        return bibtex.write(papers)
    if format not in FORMATS:
        raise UsageError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")

    entries, notes = _entries(papers, recommendations), list(map(plain, warnings))
    if format == "markdown":
        return _markdown(title, entries, notes)
    from recommender.messages.mail import fill

    rows = [
        (entry, plain(paper.heading), plain(paper.abstract))
        for entry, paper in zip(entries, papers, strict=True)
    ]
    return fill("page.html", title=title, rows=rows, notes=notes)


def paper_record(paper: Paper) -> dict[str, Any]:
    return {
        "id": paper.id,
        "title": paper.heading,
        "abstract": paper.abstract,
        "authors": list(paper.authors),
        "url": paper.url,
        "pdf_url": pdf_link(paper),
        "code_url": code_link(paper),
        "identifiers": list(paper.identifiers),
        "date": paper.date.isoformat() if paper.date else None,
        "year": paper.year,
        "venue": paper.venue,
        "kind": paper.kind,
        "categories": list(paper.categories),
        "tags": list(paper.tags),
        "published_as": paper.published_as,
        "withdrawn": paper.withdrawn,
    }


def recommendation_record(recommendation: Recommendation) -> dict[str, Any]:
    because = recommendation.reasons
    return paper_record(recommendation.paper) | {
        "score": recommendation.score,
        "reasons": reasons(recommendation),
        "because": {
            "likes": [{"id": like.id, "title": like.title} for like in because.likes],
            "words": list(because.words),
            "authors": [author.name for author in because.authors],
            "cited": [{"id": like.id, "title": like.title} for like in because.cited],
            "sentence": because.sentence,
        },
        "interest": recommendation.interest,
        "weak": recommendation.weak,
        "sent": recommendation.sent,
        "followed": recommendation.followed,
        **{key: value for key in _OCCASIONAL if (value := getattr(recommendation, key))},
    }


def _markdown(title: str, entries: Sequence[Entry], notes: Sequence[str]) -> str:
    markup = Markdown()
    blocks = [f"# {markup.text(title)}", *(f"> {markup.text(note)}" for note in notes)]
    section = ""
    for row, entry in enumerate(entries, 1):
        if entry.section != section:
            section = entry.section
            blocks.append(f"## {markup.text(section)}")
        text = f"{row}. {write_entry(entry, markup)}{markup.NEWLINE}{markup.code(entry.id)}"
        blocks.append(text.replace("\n", "\n" + " " * len(f"{row}. ")))
    return "\n\n".join(blocks) + "\n"


def _entries(papers: Sequence[Paper], ranked: Sequence[Recommendation]) -> list[Entry]:
    """The entries in rank order, each with its interest as a mark and not as a heading."""
    if not ranked:
        return [paper_entry(paper) for paper in papers]
    several = has_several_interests(ranked)
    entries = []
    for paper in ranked:
        entry = recommendation_entry(paper)
        marks = (entry.interest, *entry.marks) if several and entry.interest else entry.marks
        entries.append(replace(entry, marks=marks, section=extra_section(paper)))
    return entries
