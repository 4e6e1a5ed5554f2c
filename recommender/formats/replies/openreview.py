"""OpenReview's notes, saved from either version of its API."""

from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from recommender import identifiers
from recommender.formats.reading import Reading
from recommender.formats.replies import fields
from recommender.paper import Paper
from recommender.text import clean, tidy


def matches(document: Any) -> bool:
    if isinstance(document, dict) and _is_error(document):
        return True
    notes = document.get("notes") if isinstance(document, dict) else document
    if not isinstance(notes, list):
        return False
    if not notes:
        return isinstance(document, dict) and document.keys() <= {"notes", "count"}
    return isinstance(notes[0].get("content"), dict) and bool({"forum", "id"} & notes[0].keys())


def read(document: Any) -> Reading:
    if isinstance(document, dict) and _is_error(document):
        raise fields.service_error("OpenReview", document["message"])
    notes = document["notes"] if isinstance(document, dict) else document
    return fields.collect_json(notes, _paper, "OpenReview notes")


def _is_error(document: dict[str, Any]) -> bool:
    return "message" in document and fields.string(document.get("name")).endswith("Error")


def _paper(note: Any) -> Paper:
    if note.get("replyto"):
        raise fields.NoPaper("is a review or a comment")
    content = {
        key: value.get("value") if isinstance(value, dict) else value
        for key, value in note["content"].items()
    }
    people = content.get("authors") or []
    names = (
        person.get("fullname", "") if isinstance(person, dict) else person for person in people
    )
    milliseconds = note.get("pdate") or note.get("odate") or note.get("cdate")
    day = datetime.fromtimestamp(milliseconds / 1000, UTC).date() if milliseconds else None
    return Paper(
        title=clean(fields.string(content.get("title"))),
        abstract=clean(fields.string(content.get("abstract"))),
        authors=tuple(filter(None, map(tidy, [people] if isinstance(people, str) else names))),
        url=f"https://openreview.net/forum?id={quote(note.get('forum') or note['id'])}",
        identifiers=fields.distinct(*map(identifiers.parse, note.get("externalIds") or [])),
        venue=clean(fields.string(content.get("venue"))),
        year=day.year if day else None,
        withdrawn=fields.string(content.get("venueid")).endswith("Withdrawn_Submission"),
        date=day,
    )
