"""Numbered lists for the terminal. Everything is a `Text`, so no markup is ever interpreted."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

from recommender.messages.message import Entry, paper_entry, recommendation_entry
from recommender.messages.wording import extra_section, has_several_interests, plain
from recommender.paper import Paper
from recommender.recommendation import Results

_WIDEST = 110  # longer lines are hard to read, however wide the window
_OUT_OF_ORDER = (
    "Scores run from 0 to 100. A lower one can come first, so that each of your interests gets "
    "its turn."
)


def print_results(results: Results, console: Console) -> None:
    """The papers alone: warnings belong on standard error, and are the caller's to print."""
    with_interest = has_several_interests(results.papers)
    digits = len(str(len(results.papers)))
    heading = ""
    with console:
        for row, paper in enumerate(results.papers, 1):
            if row > 1:
                console.line()
            if extra_section(paper) not in ("", heading):
                heading = extra_section(paper)
                console.print(Text(f"── {heading} ──\n", "bold magenta"))
            margin = Text.assemble((f"{row:>{digits}}.", "dim"), " ")
            _print_entry(
                recommendation_entry(paper), margin, console, with_interest and not paper.extra
            )
        ranked = [paper for paper in results.papers if not paper.extra and paper.interest]
        if any(above.score < below.score for above, below in pairwise(ranked)):
            note = _wrapped(Text(_OUT_OF_ORDER, "dim"), min(console.width, _WIDEST), console)
            console.print(Text("\n").join([Text(), *note]))


def print_papers(papers: Sequence[Paper], console: Console) -> None:
    digits = len(str(len(papers)))
    with console:
        for row, paper in enumerate(papers, 1):
            if row > 1:
                console.line()
            margin = Text.assemble((f"{row:>{digits}}.", "dim"), " ")
            _print_entry(paper_entry(paper), margin, console, with_interest=False)


def has_width(console: Console) -> bool:
    """In a pipe, unless COLUMNS is set, a title stays on one line, where grep can find it."""
    return console.is_terminal or "COLUMNS" in os.environ


def print_lines(lines: Iterable[str], console: Console) -> None:
    """Each wrapped under its own indent or dash."""
    for line in lines:
        text = line.lstrip(" ").removeprefix("- ")
        margin, whole = line[: len(line) - len(text)], Text(plain(text))
        width = max(min(console.width, _WIDEST) - len(margin), 20)
        parts = _wrapped(whole, width, console) if has_width(console) else [whole]
        console.print(Text(margin) + Text("\n" + " " * len(margin)).join(parts), soft_wrap=True)


def _print_entry(entry: Entry, margin: Text, console: Console, with_interest: bool) -> None:
    width = max(min(console.width, _WIDEST) - len(margin), 20)
    title = Text(entry.title, "bold")
    lines = list(_wrapped(title, width, console)) if has_width(console) else [title]
    for detail in _details(entry, with_interest):
        lines += _wrapped(detail, width, console)
    lines += _addresses(entry, width)
    lines += (Text.assemble((f"{label}: ", "dim"), _link(url)) for label, url in entry.resources)
    indent = "\n" + " " * len(margin)
    console.print(margin + Text(indent).join(lines), soft_wrap=True)


def _details(entry: Entry, with_interest: bool) -> Iterator[Text]:
    if entry.byline:
        yield Text(entry.byline, "dim")
    tags = [Text(f"[{mark}]", "yellow") for mark in entry.marks]
    if entry.score is not None:
        tags.insert(0, Text.assemble(("Score ", "dim"), (str(entry.score), "bold green")))
        if with_interest and entry.interest:
            tags[0] += Text.assemble((" in ", "dim"), (entry.interest, "magenta"))
    if tags:
        yield Text("  ").join(tags)
    if entry.remarks and entry.sentence:  # the two passages that match
        yield Text(f"“{entry.sentence}”")
    yield from (Text(remark, "dim") for remark in entry.remarks)
    if entry.like:
        yield Text.assemble((f"{entry.lead} ", "dim"), f"“{entry.like}”")
    if entry.words:
        yield Text.assemble(("In common: ", "dim"), ", ".join(entry.words))


def _addresses(entry: Entry, width: int) -> list[Text]:
    """The id and the link are for copying, so they are never cut or wrapped."""
    name = Text(entry.id, "cyan")
    if not entry.link:
        return [name]
    link = _link(entry.link)
    fits = cell_len(entry.id) + 2 + len(entry.link) <= width
    return [Text("  ").join([name, link])] if fits else [name, link]


def _link(url: str) -> Text:
    return Text(url, Style(color="blue", link=url))


def _wrapped(text: Text, width: int, console: Console) -> Iterator[Text]:
    if text.cell_len <= width:
        yield text
        return
    for line in text.wrap(console, width):
        line.rstrip()
        yield line
