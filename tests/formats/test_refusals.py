import gzip
import io
import zipfile

import pytest

from recommender.errors import FormatError
from recommender.formats import limits, read, read_file


def zipped(member, content=b""):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member, content)
    return file.getvalue()


REFUSED = {
    "is empty": b" \n",
    "PDF": b"%PDF-1.7\nsome text",
    "Word": zipped("word/document.xml"),
    "zip archive": zipped("library.bib"),
    "damaged or half-written workbook": zipped("xl/workbook.xml")[:40],
    "damaged gzip": b"\x1f\x8bnot really",
    "web page": b"<!DOCTYPE html><title>Sign in</title>",
    "opml: FILE": b'<?xml version="1.0"?><opml><body/></opml>',
    "entities": b'<!DOCTYPE rss [<!ENTITY a "b">]><rss>&a;</rss>',
    "nested deeper": b"[" * 100_000,
    "100 levels": b"<rss>" + b"<a>" * 200,
    "5,000,000 lines": b"title,doi" + b"\n" * 5_000_001,
    "broken JSON": b'{"title" "A"}',
    "an e-mail": b"From: you@example.org\nTo: me@example.org\nSubject: Lunch\n\nShall we meet?\n",
    "report for printing": b"Scopus\nEXPORT DATE: 05 March 2026\n\nDoe J.\nCounting snails\n",
    "part of a web page": b'<div class="entry">\n<span class="name">Jane Doe</span></div>\n' * 5,
    "a calendar": b"BEGIN:VCALENDAR\nSUMMARY:Lab meeting on Monday\nEND:VCALENDAR\n",
    "a LaTeX document": b"\\documentclass{article}\n\\title{A draft of mine}\n",
    "a profile": b"name: me\nliked:\n  - 2401.00001\n",
    "a program": b"import os\n\ndef main():\n    print(os.getcwd())\n    return 0\n",
    "settings": b"[mail]\nhost = example.org\nsender name = Jane Doe\n",
    "a log": b"2026-03-05 10:00:01 INFO The server has started\n",
    "binary data": b"\x01\x02\x03some words\x04\x05 and more of them",
    "too short for abstracts": b"Date\tDescription\tAmount\n2026-03-05\tCoffee shop\t3.50\n",
    "no titles": b'{"name": "tool", "version": "1.0", "description": "A small tool"}',
    "holds no papers": b'{"papers": []}',
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(cause):
    with pytest.raises(FormatError, match=rf"^likes\.bib.*{cause}"):
        read(REFUSED[cause], "likes.bib")


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(FormatError, match=r"gone\.bib does not exist"):
        read_file(tmp_path / "gone.bib")
    with pytest.raises(FormatError, match="is a folder"):
        read_file(tmp_path)


def test_an_unreadable_file_gives_the_systems_reason(tmp_path):
    (loop := tmp_path / "loop").symlink_to(loop)
    with pytest.raises(FormatError, match="cannot be read: Too many levels"):
        read_file(loop)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped("xl/a.xml", data)])
def test_the_size_limit_holds_for_what_a_file_unpacks_to(pack, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    with pytest.raises(FormatError, match="limit of 1 MB"):
        read(pack(b"a" * 2**21), "bomb")


def test_an_oversized_entry_costs_only_itself():
    reading = read(b"title,abstract\nA," + b"a " * limits.ENTRY_CHARACTERS + b"\nB,b\n", "f.csv")
    assert [paper.title for paper in reading.papers] == ["B"]
    assert "limit" in reading.skipped[0].reason


def test_joined_gzip_files_are_read_and_a_cut_one_is_truncated():
    member = gzip.compress(b'{"title": "A"}\n')
    assert len(read(member * 3, "f.gz").papers) == 3
    assert read(member + member[:-9], "f.gz").truncated


@pytest.mark.parametrize("name", ["notes.bib", "notes.RIS", "notes.json.gz"])
@pytest.mark.parametrize(
    "text", [b"milk\nbrown bread\ntwo tins of tomatoes\n", b"Buy milk and eggs for the weekend."]
)
def test_a_few_words_under_the_name_of_an_export_are_no_paper(name, text):
    with pytest.raises(FormatError, match="not a list of papers"):
        read(text, name)
    assert read(b"2401.00001", name).papers
