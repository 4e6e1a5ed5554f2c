"""Real exports, each against a second and simpler reading of the same file."""

import csv
import json
import re

import bibtexparser
import pytest
import rispy

from recommender.errors import FormatError
from recommender.formats import read_file
from recommender.text import fold


def from_bibtex(text):
    for entry in bibtexparser.parse_string(text).blocks:
        entry = getattr(entry, "ignore_error_block", entry)
        if hasattr(entry, "fields"):
            fields = {field.key.lower(): field.value for field in entry.fields}
            people = re.split(r"\s+and\s+", fields.get("author", fields.get("editor", "")))
            if len(people) == 1 and people[0].count(",") > 2:
                people = people[0].split(", ")
            authors = [name for name in people if name not in ("", "others")]
            yield fields.get("title", ""), authors, fields.get("abstract", "")


def from_ris(text):
    for entry in rispy.loads(text):
        authors = entry.get("authors") or entry["first_authors"]
        yield entry.get("title") or entry["primary_title"], authors, entry.get("abstract", "")


def from_nbib(text):
    for record in re.sub(r"\n {6}", " ", text).split("PMID- ")[1:]:
        title, authors, abstract = (
            re.findall(f"^{tag} *- (.*)", record, re.MULTILINE)
            for tag in ("TI", "(?:FAU|CN)", "AB")
        )
        yield title[0], authors, abstract[0]


def from_csl(text):
    for item in json.loads(text):
        authors = [name.get("family") or name["literal"] for name in item["author"]]
        yield item["title"], authors, item.get("abstract", "")


def from_csv(text):
    for row in csv.DictReader(text.splitlines(keepends=True)):
        yield row["Title"], re.split("; (?:and )?", row["Author"]), row["Abstract Note"]


READERS = {
    "bibtex": from_bibtex,
    "ris": from_ris,
    "nbib": from_nbib,
    "csl-json": from_csl,
    "zotero-csv": from_csv,
}
# Volumes that only serve cross-references, and bookmarks.
NO_PAPERS = {"dblp.bib": 78, "mendeley-2.bib": 3, "zotero-2.bib": 7}
NOT_THE_AUTHORS = re.compile(
    r"(?i:^abstract)|(?:(?:Copyright )?©|\{\\textcopyright|This article is protected)"
    r".{0,150}?(?:$|(?=Lay Summary))",
    re.DOTALL,
)


def is_within(written, read):
    """Whether every plain word that was written is in what was read."""
    written = written if "\\" in written else re.sub("[{}]", "", written)
    words = re.findall(r"(?<![\w\\{}<&/$])[A-Za-z]{3,}(?![\w\\{}=>])", written)
    return bool(written) == bool(read) and all(fold(word) in fold(read) for word in words)


@pytest.mark.parametrize("folder", READERS)
def test_exports_give_their_count_titles_authors_and_abstracts(shared, folder):
    paths = sorted((shared / "samples" / folder).iterdir())
    assert paths
    for path in paths:
        reading = read_file(path)
        entries = list(READERS[folder](path.read_text(encoding="utf-8-sig")))
        assert len(reading.skipped) == NO_PAPERS.get(path.name, 0), path
        assert len(reading.papers) + len(reading.skipped) == len(entries), path
        assert not reading.truncated
        remaining = iter(entries)
        for paper in reading.papers:
            _, authors, abstract = next(one for one in remaining if is_within(one[0], paper.title))
            assert is_within(NOT_THE_AUTHORS.sub("", abstract), paper.abstract), paper.title
            assert "©" not in paper.abstract
            assert len(paper.authors) == len(authors), paper.title
            assert all(map(is_within, authors, paper.authors)), paper.title


def test_lists_of_feeds_are_refused_with_the_remedy(shared):
    for path in (shared / "samples" / "opml").iterdir():
        with pytest.raises(FormatError, match=r"OPML.*opml: FILE"):
            read_file(path)
