"""A list of papers as a file: JSON, Markdown, HTML, BibTeX or CSV."""

import csv
import io
import json
import re
from collections.abc import Sequence
from typing import Any

from recommender.digest.records import paper_record, recommendation_record
from recommender.digest.wording import plain
from recommender.errors import UsageError
from recommender.paper import Paper
from recommender.recommendation import Recommendation, Results

FORMATS = ("json", "markdown", "html", "bibtex", "csv")

_PAPER_COLUMNS = ("id", "title", "authors", "year", "date", "venue", "url", "identifiers")
_SCORE_COLUMNS = ("score", "interest", "reasons", "weak", "sent", "followed")
# JSON leaves these as they are, but terminals obey the first kind and UTF-8 lacks the second.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def render(results: Results, format: str, title: str = "") -> str:
    """Recommendations, in rank order."""
    papers, warnings = results.papers, results.warnings
    if format == "json":
        return _json([recommendation_record(paper) for paper in papers], warnings)
    if format == "csv":
        return _csv([recommendation_record(paper) for paper in papers], _SCORE_COLUMNS)
    title = title or "Recommended papers"
    return _document([paper.paper for paper in papers], papers, format, title, warnings)


def render_papers(papers: Sequence[Paper], format: str, warnings: Sequence[str] = ()) -> str:
    """Papers without scores."""
    if format == "json":
        return _json([paper_record(paper) for paper in papers], warnings)
    if format == "csv":
        return _csv([paper_record(paper) for paper in papers], ())
    return _document(papers, [], format, "Papers", warnings)


def _json(records: list[dict[str, Any]], warnings: Sequence[str]) -> str:
    text = json.dumps({"papers": records, "warnings": list(warnings)}, ensure_ascii=False, indent=2)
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
        from recommender.digest import bibtex

        return bibtex.write(papers)
    if format not in FORMATS:
        raise UsageError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    from recommender.digest import documents

    write = documents.html if format == "html" else documents.markdown
    return write(plain(title), papers, recommendations, [plain(note) for note in warnings])
