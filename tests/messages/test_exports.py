import csv
import io
import json
import shutil
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from recommender import formats
from recommender.errors import UsageError
from recommender.messages.exports import FORMATS, render, render_papers
from recommender.paper import Paper
from recommender.recommendation import Recommendation, Results
from tests.support.messages import HOSTILE, Html, hostile, recommended


def test_json_fills_in_what_a_paper_lacks():
    bare = Recommendation(paper=Paper(abstract="Opening words."), score=3)
    titled = Recommendation(paper=Paper(title="T\ud800\x9b"), score=2)
    document = json.loads(render(Results([bare, titled], ["careful"]), "json").encode())
    first, second = document["papers"]
    assert (first["title"], first["authors"], first["score"]) == ("Opening words.", [], 3)
    assert first["reasons"]
    assert (second["title"], second["abstract"]) == ("T\ud800\x9b", "")
    assert document["warnings"] == ["careful"]


def test_json_and_the_terminal_import_nothing_heavy():
    code = (
        "import sys, recommender.messages.exports, recommender.messages.terminal;"
        "print({'jinja2', 'latex2mathml', 'apprise', 'css_inline', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "\t", "\r", " =", "\u200b="])
def test_a_csv_cell_never_becomes_a_formula(start):
    text = render(Results([recommended(title=f'{start}SUM(1,"2")')]), "csv")
    (row,) = csv.DictReader(io.StringIO(text))
    assert row["title"].startswith("'")
    assert row["title"].endswith('SUM(1,"2")')
    assert (row["score"], row["authors"]) == ("80", "Ada Example; Ben Sample")


@pytest.mark.parametrize("format", ["html", "markdown"])
def test_markup_from_a_paper_stays_text_in_a_document(format):
    text = render(Results([hostile(), recommended(interest="b")], [HOSTILE]), format)
    page = Html(MarkdownIt().render(text) if format == "markdown" else text)
    assert not page.tags & {"script", "at"}
    assert page.links == [f"https://arxiv.org/{kind}/2601.00001" for kind in ("abs", "pdf")]
    assert '<script>x</script> <!channel> @everyone <at user_id="all"> [a](java' in page.text


@pytest.mark.parametrize(
    "title",
    [
        "95% of R&D is #1 in snake_case",
        "An open { brace",
        "A closing } brace",
        r"Bounds of $O(n^{2})$ for $\{x\}$",
        "From $5 to $10",
        "Über naïve 深度学习",
        "x^2 and ~10",
        "Citing @misc{key, here}",
    ],
)
def test_bibtex_reads_back_the_same(title):
    paper = Paper(
        title=title,
        abstract="It holds in 95% of cases.",
        authors=("Zoë van Example", "Centers for Tests and Trials", "Sample Group, Inc"),
        identifiers=("arxiv:2601.00001", "doi:10.1000/a_b", "pmid:123"),
    )
    first, second = formats.read(
        render_papers([paper, recommended(2).paper], "bibtex").encode(), "out.bib"
    ).papers
    assert (first.title, first.authors, first.abstract) == (title, paper.authors, paper.abstract)
    assert set(first.identifiers) == set(paper.identifiers)
    assert second.id == "arxiv:2601.00002"


def test_bibtex_keys_are_unique():
    text = render_papers([recommended(n).paper for n in range(3)] + [Paper(title="深度")], "bibtex")
    keys = [line for line in text.splitlines() if line.startswith("@misc")]
    assert keys[0] == "@misc{examplecoverage,"
    assert len(set(keys)) == 4


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_lists_papers_without_scores(format):
    text = render_papers([recommended().paper], format)
    assert "Coverage study number 1" in text
    assert "Score " not in text


def test_an_unknown_format_names_the_known_ones():
    with pytest.raises(UsageError, match="bibtex"):
        render(Results([]), "pdf")


FORMULAS = [
    r"$\Pr[X \geq \frac{1}{2}] \lesssim \mathbb{R}^{n}_\infty$",
    r"$\left( x'^2_i \right)$ and $\tilde{O}(\sqrt n)$ at $\text{rate} 5\%$",
]
NOT_FORMULAS = [
    r"$\input{secret}$", r"\input{secret}", r"$^^5cinput{secret}$", r"$\text{\input{secret}}$",
    r"$\csname input\endcsname{secret}$", r"$\def\a{\a}\a$", r"$x^a^b$", r"$x_$", r"$\frac{1}$",
    r"$\left( x$", r"$a & b # c$", r"$\mymacro$", r"$x^2'$", r"$}{$", "$α$", r"$a \\% b$",
]  # fmt: skip


def compiled(bibliography, folder, style):
    """The list of references, after a real LaTeX has cited and printed every entry."""
    (folder / "papers.bib").write_text(bibliography, encoding="utf-8")
    (folder / "secret.tex").write_text(r"\errmessage{The file was read}")
    (folder / "draft.tex").write_text(
        r"\documentclass{article}\begin{document}\nocite{*}"
        rf"\bibliographystyle{{{style}}}\bibliography{{papers}}\end{{document}}"
    )
    latex = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "draft"]
    for command in (latex, ["bibtex", "draft"], latex):
        run = subprocess.run(command, cwd=folder, capture_output=True, check=False, timeout=120)
        assert run.returncode == 0, run.stdout.decode(errors="replace")[-2000:]
    return (folder / "draft.bbl").read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs texlive-latex-base")
@pytest.mark.parametrize("style", ["abbrv", "alpha"])
def test_bibtex_compiles_and_lets_only_harmless_mathematics_through(tmp_path, style):
    texts = [*FORMULAS, *NOT_FORMULAS, HOSTILE, "α-Wąż ≤ 深度 «Đà» 😀 x^2 ~ <a> | 5% & #1_"]
    people = (
        "Émile Gaël",
        "Łukasz Żółć",
        "Иван Петров",
        "张三",
        r"A \input{secret}",
        "A, B, C, D",
        "AT&T Labs",
        "École and Sons",
    )
    papers = [
        Paper(title=f"On {text}", venue=text, authors=(people[n % len(people)],), year=2026)
        for n, text in enumerate(texts)
    ]
    bibliography = render_papers(papers, "bibtex")
    printed = compiled(bibliography, tmp_path, style)
    assert printed.count(r"\bibitem") == len(papers)
    assert r"\input" not in bibliography
    assert r"$\Pr[X \geq \frac{1}{2}] \lesssim \mathbb{R}^{n}_\infty$" in bibliography
    back = formats.read(bibliography.encode(), "papers.bib").papers
    assert [paper.title for paper in back[:2]] == [f"On {text}" for text in FORMULAS]
    assert [paper.authors[0] for paper in back[:4]] == list(people[:4])
