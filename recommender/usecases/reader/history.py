"""The format of an export. Later versions of the program must go on reading it."""

import datetime as dt
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from recommender.encoding import decode
from recommender.errors import FormatError
from recommender.recommendation import Reasons
from recommender.store.statements import Stance
from recommender.usecases.reader.marks import Moment

VERSION = 1


class PaperEntry(BaseModel):
    """Its keys are those of any list of papers, so the export reads as a library too."""

    id: str
    title: str = ""
    abstract: str = ""
    authors: tuple[str, ...] = ()
    url: str = ""
    identifiers: tuple[str, ...] = ()
    venue: str = ""
    issn: str = ""
    year: int | None = Field(default=None, ge=0, le=9999)
    categories: tuple[str, ...] = ()
    published_as: str = ""
    withdrawn: bool = False

    vote: Stance | None = None
    voted_at: Moment | None = None
    in_profile: bool = False
    """The profile or its library says so, and no vote."""
    added: dt.date | None = None
    saved_at: Moment | None = None
    done_at: Moment | None = None


class SentEntry(BaseModel):
    paper: int
    """Its index in `papers`."""
    score: int
    reasons: Reasons = Reasons()
    interest: str = ""
    weak: bool = False
    followed: str = ""
    extra: bool = False


class MessageEntry(BaseModel):
    key: str
    kind: str
    day: dt.date
    label: str = ""
    notes: list[str] = []
    created_at: Moment
    papers: list[SentEntry]


class History(BaseModel):
    format: Literal["paper-recommender history"]
    version: int
    reader: str
    papers: list[PaperEntry]
    sent: list[MessageEntry]
    warnings: list[str] = []


def parse_history(data: bytes, name: str) -> History:
    try:
        history = History.model_validate_json(decode(data, name))
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "the file"
        raise FormatError(
            f"{name} is not a whole export ({where}: {problem['msg']}). Make one with `recommend "
            "export --format json`. A library belongs in the profile, under `liked: - file:`."
        ) from None
    if history.version > VERSION:
        raise FormatError(f"{name} was written by a newer paper-recommender. Upgrade this one.")
    if any(not 0 <= s.paper < len(history.papers) for m in history.sent for s in m.papers):
        raise FormatError(f"{name} names a sent paper that it does not hold. Export it again.")
    return history
