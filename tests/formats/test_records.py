"""JSON and sheets: ids, dates, lists and broken rows."""

import datetime as dt
import io
import json

import openpyxl
import pytest

from recommender.errors import FormatError
from recommender.formats import read
from recommender.messages.exports import render_papers
from recommender.paper import Paper


def sheet(text):
    return read(text.encode(), "sheet.csv")


def test_a_given_id_is_kept_exactly():
    text = (
        '[{"id": 2404.10010, "title": "A"}, {"id": 7, "title": "B"}, {"id": "007", "title": "C"}]'
    )
    papers = read(text.encode(), "f.json").papers
    assert [paper.id for paper in papers] == ["2404.10010", "7", "007"]
    assert [paper.identifiers for paper in papers] == [("arxiv:2404.10010",), (), ()]


def test_a_repeated_id_is_pointed_out():
    assert "“a”" in sheet("id,title\na,Snails\na,Slugs\n").warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        '["Snails", "Slugs"]',
        '{"title": "Snails"}\n{"title": "Slugs",}\n',
        '```json\n["Snails", "Slugs"]\n```\n',
        '{"a": {"title": "Snails"}, "b": {"title": "Slugs"}}',
        '{"title": {"0": "Snails", "1": "Slugs"}}',
        '{"count": 2, "liked": [{"Title": "Snails"}, {"Title": ["Slugs"]}]}',
        '[{"title": "Snails"}]\n[{"title": "<i>Slugs</i>", "abstract": NaN}]',
    ],
)
def test_the_usual_shapes_of_json_are_read(text):
    papers = read(text.encode(), "f.json").papers
    assert [paper.text for paper in papers] == ["Snails", "Slugs"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('{"title": "A"}\n\n{"title": "B\n{"title": "C"}\n', "f.jsonl"),
        ('{"title": "A"}\n\n{"title": \n{"title": "C"}\n', "f.jsonl"),
        ('{"title": "A"}\n\nnull\n{"title": "C"}', "f.jsonl"),
        ('[\n {"title": "A"},\n {"title" "B"},\n {"title": "C"}\n]', "f.json"),
        ('title,year\nA,2020\n"B,2020\nC,2020\n', "f.csv"),
        ("title,year\nA,2020\nB, or not,2020\nC,2020\n", "f.csv"),
        ("title,year\nA,2020\n,2020\nC,2020\n", "f.csv"),
    ],
)
def test_a_broken_record_is_skipped_with_its_line(text, name):
    reading = read(text.encode(), name)
    assert [paper.title for paper in reading.papers] == ["A", "C"]
    assert ([skipped.line for skipped in reading.skipped], reading.truncated) == ([3], False)


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-05T10:00Z",
        "2024/3/5",
        "5.3.2024",
        "5 Mar 2024",
        "March 5th, 2024",
        "45356",
        "２０２４-03-05",
    ],
)
def test_a_full_date_is_read_however_it_is_spelled(written):
    (paper,) = sheet(f'title,date\nA,"{written}"\n').papers
    assert (paper.date, paper.year) == (dt.date(2024, 3, 5), 2024)


def test_a_month_is_no_date():
    reading = sheet("title,date\nA,2024-03\n")
    assert (reading.papers[0].date, reading.papers[0].year, reading.warnings) == (None, 2024, [])


def test_an_ambiguous_date_is_not_guessed():
    reading = sheet("title,date\nA,01/02/2024\n")
    assert reading.papers[0].date is None
    assert "sheet.csv:2: the date “01/02/2024”" in reading.warnings[0]


@pytest.mark.parametrize(("other", "month"), [("13/02/2024", 2), ("02/13/2024", 1)])
def test_another_date_in_the_file_settles_the_order(other, month):
    assert sheet(f"title,date\nA,01/02/2024\nB,{other}\n").papers[0].date.month == month


def test_lists_as_pandas_writes_them_are_lists():
    (paper,) = sheet("""title,authors\nA,"['Jane Doe', 'Roe, John']"\n""").papers
    assert paper.authors == ("Jane Doe", "John Roe")


def test_a_sheet_with_unknown_columns_is_refused_and_not_read_as_prose():
    with pytest.raises(FormatError, match="no header row"):
        sheet("name,price\nsnails,3\n")


@pytest.mark.parametrize("format", ["json", "csv", "bibtex"])
def test_our_own_output_reads_back(format):
    paper = Paper(
        title="=1+1 & 50% of {x} in Zürich",
        abstract=r"-5 degrees suit $\alpha_1$ snails, <think> and a_b.",
        authors=("Jane Doe", "John van Roe"),
        identifiers=("arxiv:2401.00001", "doi:10.1234/a_b"),
        url="https://example.org/a_b",
        year=2024,
    )
    (back,) = read(render_papers([paper], format).encode(), "out").papers
    for field in ("title", "abstract", "authors", "url", "year"):
        assert getattr(back, field) == getattr(paper, field)
    assert set(back.identifiers) == set(paper.identifiers)


def test_a_workbook_gives_every_sheet_and_the_zeros_that_it_ate():
    workbook = openpyxl.Workbook()
    for row in (
        ["My papers"],
        [],
        ["Title", "arXiv", "Added"],
        ["A", 2404.1001, dt.date(2024, 3, 5)],
    ):
        workbook.active.append(row)
    more = workbook.create_sheet()
    more.append(["PMID", "Year"])
    more.append([123.0, 2020])
    workbook.save(file := io.BytesIO())
    reading = read(file.getvalue(), "f.xlsx")
    assert [paper.id for paper in reading.papers] == ["arxiv:2404.10010", "pmid:123"]
    assert reading.papers[0].added == dt.date(2024, 3, 5)
    assert [skipped.line for skipped in reading.skipped] == [1]


def test_references_are_identifiers_or_whole_references():
    whole = "A. Vaswani et al. Attention is all you need. NeurIPS, 2017."
    record = {"title": "On attention", "references": ["https://arxiv.org/abs/1706.03762v5", whole]}
    (paper,) = read(json.dumps(record).encode(), "f.json").papers
    assert paper.references == ("arxiv:1706.03762", whole)
