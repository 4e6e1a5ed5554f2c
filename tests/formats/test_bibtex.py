import datetime as dt

import pytest

from recommender.formats import read
from recommender.paper import Paper

GOOD = "@article{good,\n  title = {A good entry}\n}\n"


def reading_of(text):
    return read(text.encode(), "library.bib")


def test_an_entry_gives_all_its_fields():
    (paper,) = reading_of(r"""
@string{jot = "Journal of"}
@Article{key,
  Author = {M{\"u}ller, Jane and {Snails and Sons, Ltd} and van Roe, Jr., John and others},
  title = "{The {DNA} of} $\alpha$ snails",
  journal = jot # { Tests},
  abstract = {Fully 95% of them
     are slow.},
  date = {2024-03-05}, issn = {1234567x}, doi = {10.1234/A\_b},
  eprint = {2401.00001}, archivePrefix = {arXiv}, primaryClass = {q-bio.PE},
  keywords = {slow, shells}, groups = {Garden}, creationdate = {2024-06-01T10:00:00},
  url = {javascript:alert(1)},
}""").papers
    assert paper == Paper(
        title=r"The DNA of $\alpha$ snails",
        abstract="Fully 95% of them are slow.",
        authors=("Jane Müller", "Snails and Sons, Ltd", "John van Roe Jr."),
        url="https://doi.org/10.1234/a_b",
        identifiers=("doi:10.1234/a_b", "arxiv:2401.00001"),
        venue="Journal of Tests",
        issn="1234-567X",
        year=2024,
        categories=("q-bio.PE",),
        date=dt.date(2024, 3, 5),
        added=dt.date(2024, 6, 1),
        kind="article",
        tags=("slow", "shells", "Garden"),
    )


@pytest.mark.parametrize(
    ("fields", "names"),
    [
        ("journal = {arXiv preprint arXiv:2401.00001}", ["arxiv:2401.00001"]),
        ("journal = {CoRR}, volume = {abs/2401.00001}", ["arxiv:2401.00001"]),
        (r"howpublished = {\url{https://arxiv.org/abs/2401.00001v2}}", ["arxiv:2401.00001"]),
        ('eprint = "hep-th/9901001"', ["arxiv:hep-th/9901001"]),
        ("eprint = {123}, eprinttype = {pubmed}", ["pmid:123"]),
        ("note = {Publisher: X\nPMID: 123}", ["pmid:123"]),
        ("url = {https://x.example/r?doi=10.1234%2fa&partner=4}", ["doi:10.1234/a"]),
        ("doi = {10.1234/a}, note = {See also arXiv:2401.00001}", ["doi:10.1234/a"]),
        ("abstract = {As in arXiv:2401.00001}", []),
    ],
)
def test_identifiers_are_found_wherever_an_entry_holds_its_own(fields, names):
    (paper,) = reading_of(f"@misc{{2402.00002, title = {{T}}, author = {{D}}, {fields}}}").papers
    assert list(paper.identifiers) == names


@pytest.mark.parametrize(
    "entry",
    [
        "@article{good, title = {Snails}, title = {Slugs}}",
        "@article(key, title = {Snails})",
        "@article{key, year = 2020, check this\n title = {Snails}}",
        "@article\n{a key, title = {Snails},,\n}",
        "@article{title = {Snails}}",
        "@article{key,\n title = {Snails}\n year = 2020\n}",
        "@article{key,\n % title = {Slugs},\n title = {Snails}, % mine\n year = 2020}",
        r"@article{key, note = {ends in \\}, title = {Snails}}",
        '@article{key, note = "a {b "c" d, e} f", title = {Snails}}',
    ],
)
def test_slips_with_one_meaning_are_forgiven(entry):
    reading = reading_of(f"{entry}\n{GOOD}")
    assert [paper.title for paper in reading.papers] == ["Snails", "A good entry"]
    assert not reading.skipped


def test_a_chapter_inherits_from_its_volume_which_is_no_paper():
    reading = reading_of("""@inproceedings{a, title = {Snails}, crossref = {VOL}}
@proceedings{vol, title = {Garden Days}, year = 2020, doi = {10.1234/vol}}""")
    assert reading.papers == [
        Paper(title="Snails", venue="Garden Days", year=2020, kind="conference")
    ]
    assert [skipped.line for skipped in reading.skipped] == [2]


@pytest.mark.parametrize(
    "broken", ["@article{b,\n title = {Open {brace}\n}\n", "article{b,\n title = {No at}\n}\n"]
)
def test_a_broken_entry_costs_only_itself(broken):
    reading = reading_of(GOOD + broken + GOOD)
    assert (len(reading.papers), reading.truncated) == (2, False)
    assert [skipped.line for skipped in reading.skipped] == [4]


def test_what_is_no_paper_is_set_aside_with_its_reason():
    reading = reading_of(
        """@misc{a, title = {Sign in - Example Press}, url = {https://press.example/}}
@misc{b, title = {figure3.png}}
@online{c, title = {My favourite recipes}, url = {https://food.example/}}
@misc{d, title = {Sign language in snails}, url = {https://press.example/paper.pdf}}"""
    )
    assert [paper.title for paper in reading.papers] == ["Sign language in snails"]
    for skipped, word in zip(reading.skipped, ["sign-in", "image", "bookmark"], strict=True):
        assert word in skipped.reason


def test_strings_that_double_stop_at_the_limit():
    strings = [f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(60)]
    reading = reading_of("@string{s0 = {ha}}\n" + "".join(strings) + "@misc{a, title = s60}" + GOOD)
    assert "limit" in reading.skipped[0].reason
    assert len(reading.papers) == 1
