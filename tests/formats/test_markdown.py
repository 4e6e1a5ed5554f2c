"""Reading lists, literature notes and vaults, in the shapes that people keep them in."""

from datetime import date

import pytest

from recommender.formats import read, read_files
from recommender.messages import notes
from recommender.paper import Paper
from recommender.profile import expand_paths
from recommender.profile.libraries import Library

TITLES = ["Hedgerow gaps slow the spread of dormice", "Nest Boxes: A Census of Woodland Rodents"]
ABSTRACT = (
    "We fitted sixty dormice with collars in nine small woods and followed them for two summers. "
    "Animals crossed gaps of three metres readily, but almost never crossed a field gate or a lane."
)
FRONT = """---
title: My reading list
author: Ada Reader
---
# Awesome Woodland Mammals [![Awesome](https://example.org/badge.svg)](https://example.org)

<p align="center"><img src="logo.png"></p>

A curated list of the papers that we read. Suggestions are welcome.

<!-- - [A paper that was taken out again](https://arxiv.org/abs/2401.09999) -->

## Contents

- [Field surveys of dormice](#field-surveys-of-dormice)
  - [:star: Older work on them](#older)
- Everything else worth a look

## 1. Field surveys of dormice

"""
BACK = """

**[Back to the top of the page](#contents)**

## Contributing

Please open an issue, and keep to the format of the entries above.

## Citation

```bibtex
@misc{list, title = {Awesome Woodland Mammals}, year = 2025}
```
"""


def listing(entry, between="\n"):
    return between.join(
        entry.format(n=n, title=title, url=f"https://arxiv.org/abs/2401.0000{n}")
        for n, title in enumerate(TITLES, 1)
    )


LINKED = [
    "- [{title}]({url})",
    "* [x] ⏳ [{title}]({url}) - Holt et al., 2024. A good one, which we should all read soon.",
    "- [{title}]({url}) by Maren Holt and Ines Carvalho, who followed them for two summers.",
    "{n}. Holt, M., et al. (2024). [{title}]({url}). Field Ecology Letters.",
    "- **{title}** (2024), M. Holt et al. [[pdf]]({url}) :star::star:",
    "- **{title}.** *Maren Holt, Ines Carvalho.* ICML 2024. [[Paper]({url})]",
    "- **[Dormouse]** {title}, CVPR2024, M. Holt et al. [[PDF]]({url})[[Project Page]](https://a.b)",
    "- **`ICLR 2024`** {title} [[paper]]({url})",
    '**[{n}]** Holt, M., et al. "**{title}**." (2024). [[pdf]]({url}) **(Read Me)**',
    "- M. Holt and I. Carvalho, “{title},” in Proc. Woods, 2024. <{url}>",
    "- Holt, M., & Carvalho, I. (2024). {title}. *Field Ecology Letters*, 7(2), 11-19. {url}",
    "- Holt M, Carvalho I. {title}. Field Ecol Lett. 2024;7:11-9. {url}",
    "- {title}, 2024.03 [[paper]]({url})[[code]](https://a.b/c)",
    "- {title}. ArXiv 2024/03/14, TKDE 2024. [[paper]]({url})",
    "- [[paper]]({url}){title}`(2024)`",
    "- [2024.03] [ICML'24] {title} [[Paper]]({url}) ![](https://example.org/badge-2024.svg)",
    "- 2024-03-14: [**{title}**]({url} 'a tip') :fire:",
    "- {title} (`NeurIPS 2024`)\n\n  [[Project]](https://a.b/c) [[Paper]]({url})\n",
    "- **{title}** [[Paper]]({url})\n  - Name: Dormouse Two, Code: [[Official]](https://a.b/c)",
    "- [{title}]({url})\n    - Collars Become Very Small\n    - They were followed for two years.",
    "**{title}**  \n*Maren Holt, Ines Carvalho*  \nEcology Letters, May 2024. [[PDF]({url})]\n",
    '- <a href="{url}"><b>{title}</b></a><br>Maren Holt',
    "### [{title}]({url})\n\nA small study, but a careful one.\n",
]


@pytest.mark.parametrize("entry", LINKED)
def test_a_reading_list_gives_its_titles_and_nothing_else(entry):
    papers = read((FRONT + listing(entry) + BACK).encode(), "README.md").papers
    assert [(one.title, one.id, one.abstract) for one in papers] == [
        (title, f"arxiv:2401.0000{n}", "") for n, title in enumerate(TITLES, 1)
    ]


@pytest.mark.parametrize(
    "entry",
    [
        "- **{title}** (2024), M. Holt et al. :star:",
        '{n}. Holt, Maren, and Ines Carvalho. "{title}." Field Ecology Letters 7.2 (2024): 11-19.',
        "Holt, M., & Carvalho, I. (2024). {title}. Field Ecology Letters, 7(2), 11-19.",
        "- [[{title}]]",
        "- [{title}](papers/{n}.pdf) ⭐",
    ],
)
def test_an_entry_needs_no_link(entry):
    papers = read(listing(entry).encode(), "list.md").papers
    assert [(one.title, one.abstract) for one in papers] == [(title, "") for title in TITLES]


@pytest.mark.parametrize(
    "title",
    [
        '"Why Should I Trust You?": Explaining the Choices of Dormice',
        'A study of the "Hedgerow Gap Effect" in small woods',
        "Dormouse statistics, 2020",
        "The burden of ticks (1990-2019) in nine woods",
        "Bounds of $A^*$ and $B^*$ on $\\{x_i\\}$ for voles",
        "[18F]FDG uptake in sleeping dormice",
        "mixup: beyond the counting of voles",
    ],
)
@pytest.mark.parametrize("entry", ["- {} [[pdf]]({})", "- [{}]({})", "- **{}** {}"])
def test_a_titles_own_quotes_years_and_formulas_stay(entry, title):
    (paper,) = read(entry.format(title, "https://doi.org/10.1234/a").encode(), "list.md").papers
    assert paper.title == title


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("| Date | Topic | Paper |", "| 2024-03 | Corridors | [{title}]({url}) |"),
        ("**Title** | Venue | Links", "{title} | ICML | [code](https://a.b/c) [arXiv]({url})"),
        ("| Title | Paper | Code |", "| **{title}** <br> M. Holt | [link]({url}) | - |\n"),
        ("| Model | Reference | Size |", "| Dormouse | [{title}]({url}) :star: | 7B |"),
    ],
)
def test_a_table_may_stand_anywhere_and_beside_lists(header, row):
    table = f"{header}\n|:--|---|--:|\n{listing(row)}\n\n"
    tools = "| Tool | Use |\n|---|---|\n| [Collar Reader Pro](https://a.b/c) | Reads collars |\n\n"
    item = "- [Fog harvesting by moss](https://doi.org/10.1234/a)"
    papers = read((FRONT + "\n" * 2000 + table + tools + item + BACK).encode(), "README.md").papers
    assert [one.title for one in papers] == [*TITLES, "Fog harvesting by moss"]
    assert [one.id for one in papers] == ["arxiv:2401.00001", "arxiv:2401.00002", "doi:10.1234/a"]


@pytest.mark.parametrize(
    "text",
    [
        listing("[{title}]({url})", between=", "),
        "| Week | Reading |\n|-|-|\n| 1 | " + listing("[{title}]({url})", between="<br>"),
        "| Title | Year |\n" + listing("| [{title}]({url}) | 2024 |"),
        "| Title | Year | Url |\n|-|-|\n" + listing("| {title} | 2024 | {url} |"),
        listing("| Title | Url |\n|-|-|\n| {title} | {url} |"),
        listing("---\nTitle: {title}\nURL: {url}"),
    ],
)
def test_untidy_markdown_loses_no_paper(text):
    papers = read(text.encode(), "list.md").papers
    assert [(one.title, one.id[-1]) for one in papers] == [*zip(TITLES, "12", strict=True)]


@pytest.mark.parametrize("mark", ["##", "-", "1."])
def test_a_no_break_space_may_follow_a_mark(mark):
    text = "".join(f"{mark}\xa0{title}\n\n" for title in TITLES)
    text = text.replace("\n\n", "\n\n   We study it at length, and report what we found.\n\n")
    assert [one.title for one in read(text.encode(), "list.md").papers] == list(TITLES)


@pytest.mark.parametrize("mark", ["", "- "])
def test_papers_without_links_count_among_linked_ones(mark):
    text = listing(mark + "[{title}]({url})") + f"\n{mark}Fog harvesting by moss on cliffs"
    assert len(read(text.encode(), "list.md").papers) == 3


def test_a_long_list_of_titles_is_not_taken_for_a_wrapped_paragraph():
    titles = [f"{TITLES[0]} in wood {n}" for n in range(60)]
    text = "\n".join([*titles, "de novo assembly of the genome of a vole", "Where do voles go?"])
    assert len(read(text.encode(), "list.txt").papers) == 62


REMARKS = """
# My notes
Compare with the numbers of our own pilot, and with https://doi.org/10.1234/other, before we meet.
- An idea for a study of our own
"""
NOTES = {
    "properties": f"""---
title: "{TITLES[1]}"
authors:
  - "[[Maren Holt]]"
  - Carvalho, Ines
year: 2024
date: 2026-02-11
DOI: 10.1234/a
---
## Abstract

{ABSTRACT}
""",
    "invalid YAML": f"""---
title: {TITLES[1]}
authors: Maren Holt, Ines Carvalho
year: 2024
url: https://doi.org/10.1234/a
abstract: >
  {ABSTRACT}
---
""",
    "callouts": f"""---
citekey: holt2024
tags:
---
> [!Cite]
> Holt, M., & Carvalho, I. (2024). {TITLES[1]}. <https://doi.org/10.1234/a>

>[!Synth]
>**Related**::

>[!md]
>> **FirstAuthor**:: Holt, Maren\\
> **Author**:: Carvalho, Ines
~
> **Title**:: {TITLES[1]}
> **Year**:: 2024

> [!Abstract]-
>
> {ABSTRACT}
>>

A thought that came to me while reading it.
""",
    "Logseq": f"""title:: {TITLES[1]}
authors:: [[Maren Holt]], [[Ines Carvalho]]
year:: [[2024]]
doi:: [10.1234/a](https://doi.org/10.1234/a)

- [[Abstract]]
\t- {ABSTRACT}
""",
    "labels": f"""---
tags: [paper]
---
# {TITLES[1]}

- **Authors:** Maren Holt, Ines Carvalho
- **Year:** 2024
- [Paper](https://doi.org/10.1234/a)

**Abstract:** {ABSTRACT}

It reminds me of the voles.
""",
}


@pytest.mark.parametrize("kind", NOTES)
def test_a_literature_note_is_one_paper(kind):
    (paper,) = read((NOTES[kind] + REMARKS).encode(), "@holt2024.md").papers
    assert (paper.title, paper.abstract, paper.year) == (TITLES[1], ABSTRACT, 2024)
    assert paper.authors == ("Maren Holt", "Ines Carvalho")
    assert paper.identifiers == ("doi:10.1234/a",)


def test_a_paper_that_a_note_only_mentions_is_not_its_own():
    (paper,) = read(f"---\ncitekey: holt\n---\n{REMARKS}".encode(), f"{TITLES[0]}.md").papers
    assert (paper.title, paper.identifiers, paper.abstract) == (TITLES[0], (), "")


def test_the_note_of_a_saved_paper_reads_back_and_is_no_like():
    saved = Paper(
        title="Voles' [sic] *nests*: $a_i$",
        abstract=f"{ABSTRACT} 5% of #3 <b were_so $x^*$.",
        authors=("Maren Holt",),
        identifiers=("arxiv:2401.00010",),
    )
    (paper,) = read(notes.write(saved, ["It is close"], date(2026, 1, 1)).encode(), "a.md").papers
    assert (paper.id, paper.abstract, paper.authors) == (saved.id, saved.abstract, saved.authors)
    assert not Library().selects(paper)


@pytest.mark.parametrize("settings", [".obsidian/app.json", ".git/HEAD"])
def test_a_vault_gives_its_literature_notes_and_reading_lists(tmp_path, settings):
    files = {
        settings: "{}",
        "Sources/Mammals/@holt.md": NOTES["callouts"],
        "Sources/@other.md": NOTES["labels"].replace("10.1234/a", "10.1234/b"),
        "Projects/To read.md": listing("- [{title}]({url})"),
        "Welcome.md": "This is where I keep all my thoughts on small mammals.",
        "Daily/2026-02-11.md": f"---\ntags: [daily]\n---\n{REMARKS}",
        "Templates/Paper.md": '---\ncitekey: "{{citekey}}"\ntags: [paper]\n---\n# {{title}}',
        ".trash/@old.md": NOTES["callouts"].replace("10.1234/a", "10.1234/c"),
        "Pasted image 1.png": "",
    }
    vault = tmp_path / "vault"
    for name, text in files.items():
        (vault / name).parent.mkdir(parents=True, exist_ok=True)
        (vault / name).write_text(text)
    reading = read_files(expand_paths(vault))
    names = ["arxiv:2401.00001", "arxiv:2401.00002", "doi:10.1234/b", "doi:10.1234/a"]
    assert ([paper.id for paper in reading.papers], reading.skipped) == (names, [])


def test_a_folder_that_is_no_vault_keeps_its_pasted_abstracts(tmp_path):
    (folder := tmp_path / "likes").mkdir()
    (folder / "abstracts.md").write_text(ABSTRACT)
    (folder / "note.md").write_text(NOTES["labels"])
    assert len(read_files(expand_paths(folder)).papers) == 2
