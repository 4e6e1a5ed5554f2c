"""PDFs as a real LaTeX makes them."""

import shutil
import subprocess

import pypdfium2
import pytest

from recommender import formats
from recommender.errors import FormatError
from recommender.formats import pdf
from recommender.reader import library
from recommender.search import drafts
from tests.support.shelf import reader_of

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex")

TITLE = "Efficient Whiskers for Gliders That Find Their Way Through the Kelp Forests of Málaga"
ABSTRACT = (
    "We steer a swarm of underwater gliders through difficult kelp forests by whisker sensors. The "
    "whiskers continuously characterise eddies behind fronds, and each glider communicates a "
    "vorticity representation acoustically. Experimentally, collisions become considerably rarer."
)
BODY = r"\section{Introduction} Others have tried, see arXiv:1706.03762 and doi:10.1000/cited.1. "
BODY += "Gliders are slow and the sea is large, so much remains to be seen of it. " * 8
BODY += r"\begin{thebibliography}{9}\bibitem{a} A. One. Fins. doi:10.1000/cited.2"
BODY += r"\end{thebibliography}"


def typeset(folder, name="paper", options="", preamble="", page=""):
    front = rf"\maketitle{page}\begin{{abstract}}{ABSTRACT}\end{{abstract}}"
    (folder / f"{name}.tex").write_text(
        rf"\documentclass[{options}]{{article}}{preamble}\title{{{TITLE}}}\author{{Ada Reader}}"
        rf"\date{{}}\begin{{document}}{front}{BODY}\end{{document}}"
    )
    command = ["pdflatex", "-interaction=batchmode", f"{name}.tex"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / f"{name}.pdf"


@pytest.mark.parametrize("options", ["", "twocolumn", "twocolumn,12pt,a4paper"])
def test_title_and_abstract_come_from_the_first_page_and_no_id_from_a_citation(tmp_path, options):
    file = typeset(tmp_path, options=options)
    (paper,) = formats.read_file(file).papers
    assert (paper.title, paper.abstract, paper.identifiers) == (TITLE, ABSTRACT, ())
    assert drafts.read(file).paper.abstract == ABSTRACT


@pytest.mark.parametrize("options", ["", "twocolumn"])
def test_line_numbers_are_no_part_of_the_text(tmp_path, options):
    if not subprocess.run(["kpsewhich", "lineno.sty"], capture_output=True).stdout:
        pytest.skip("no lineno.sty")
    file = typeset(tmp_path, options=options, preamble=r"\usepackage{lineno}\linenumbers")
    (paper,) = formats.read_file(file).papers
    assert (paper.title, paper.abstract) == (TITLE, ABSTRACT)


@pytest.mark.parametrize(
    ("made", "name"),
    [
        ({"name": "2107.07511v2"}, "arxiv:2107.07511"),
        ({"preamble": r"\pdfinfo{/Subject (Sea 2024, doi:10.1234/own.7)}"}, "doi:10.1234/own.7"),
        ({"page": r"\noindent https://doi.org/10.1234/own.8\par"}, "doi:10.1234/own.8"),
        (
            {
                "page": r"\noindent\pdfliteral{q 0 1 -1 0 -40 -200 cm}"
                r"\rlap{arXiv:2107.07511v1 [cs.LG] 15 Jul 2021}\pdfliteral{Q}\par"
            },
            "arxiv:2107.07511",
        ),
    ],
)
def test_a_papers_own_identifier_is_found(tmp_path, made, name):
    assert formats.read_file(typeset(tmp_path, **made)).papers[0].identifiers == (name,)


def test_a_folder_lists_what_it_skips_and_is_read_once(tmp_path, workspace, monkeypatch):
    (folder := tmp_path / "papers/inner").mkdir(parents=True)
    whole = typeset(tmp_path).read_bytes()
    (folder / "good.pdf").write_bytes(whole)
    (folder / "half.pdf").write_bytes(whole[:2000])
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"
    scan = pypdfium2.PdfDocument.new()
    scan.new_page(600, 800), scan.save(folder / "scan.pdf")
    blank = (folder / "scan.pdf").read_bytes()
    (folder / "locked.pdf").write_bytes(blank.replace(b"/Root", f"{lock}/Root".encode()))
    reader = reader_of(workspace, tmp_path / "me.yaml", liked=[{"file": "papers"}])
    half, locked, scanned = warnings = library.sync_library(workspace, reader)
    assert ("damaged" in half, "encrypted" in locked, "OCR" in scanned) == (True, True, True)
    monkeypatch.delattr(pdf, "read")
    assert library.sync_library(workspace, reader) == warnings


def test_a_pdf_that_takes_too_long_costs_only_itself(tmp_path, monkeypatch):
    file = typeset(tmp_path)
    pdf._WORKER.end()  # one that runs already might answer in time
    with monkeypatch.context() as patch, pytest.raises(FormatError, match="limit of"):
        patch.setattr(pdf.limits, "PDF_SECONDS", 1e-6)
        formats.read_file(file)
    assert formats.read_file(file).papers[0].title == TITLE


def drawn(folder, *pages):
    (folder / "drawn.tex").write_text(
        r"\documentclass{article}\pagestyle{empty}\parindent0pt\parskip12pt\begin{document}"
        + r"\newpage ".join(pages)
        + r"\end{document}"
    )
    command = ["pdflatex", "-interaction=batchmode", "drawn.tex"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return formats.read_file(folder / "drawn.pdf").papers[0]


LONG = f"{ABSTRACT} The gliders then came home again, one by one, and not one of them was lost."
LONG += " All are fit to dive."
HEAD = rf"{{\LARGE {TITLE}\par}} Ada Reader\par "
TEXT = r"\section{Introduction}" + "Gliders are slow and the sea is large, so they wait. " * 12
CITED = rf"Reader, A. (2024) {TITLE}. Sea Letters 7. https://doi.org/10.1234/own.9\par "
BANNER = r"{\Huge Example Research Online\par}"
RIGHTS = "General rights: " + "the authors keep the rights to all that is in this archive. " * 6


@pytest.mark.parametrize(
    "pages",
    [
        [BANNER + CITED + RIGHTS, rf"{HEAD} Abstract\par {LONG}{TEXT}"],
        [BANNER + CITED, rf"{HEAD}{LONG}{TEXT}"],
        [rf"{BANNER}{CITED} Abstract\par {LONG}", rf"{HEAD} Abstract\par {LONG}{TEXT}"],
        [BANNER + CITED + RIGHTS, HEAD, rf"Abstract\par {LONG}{TEXT}"],
    ],
    ids=["rights", "no heading", "with an abstract", "and a title page"],
)
def test_a_cover_sheet_gives_the_doi_and_nothing_else(tmp_path, pages):
    paper = drawn(tmp_path, *pages)
    assert (paper.title, paper.identifiers) == (TITLE, ("doi:10.1234/own.9",))
    assert paper.abstract.startswith(ABSTRACT[:100])


@pytest.mark.parametrize("heading", ["", r"Abstract\par "])
def test_a_title_that_is_drawn_last_is_found_by_its_place(tmp_path, heading):
    late = rf"\vspace{{-14cm}}{{\LARGE {TITLE}\par}}"
    paper = drawn(tmp_path, rf"\vspace*{{6cm}}Ada Reader\par {heading}{LONG}{TEXT}\par{late}")
    assert (paper.title, paper.abstract) == (TITLE, LONG)


@pytest.mark.parametrize(
    ("ending", "names"),
    [
        ("[DOI: 10.1234/own.7]", ("doi:10.1234/own.7",)),
        (r"\copyright\ 2024 Sea Press. https://doi.org/10.1234/own.7", ("doi:10.1234/own.7",)),
        (r"[http://dx.doi.org/10.1234/\\own.7]", ("doi:10.1234/own.7",)),
        ("Our data are at doi:10.1234/other.1", ()),
        ("This corrects One et al. (doi:10.1234/other.1).", ()),
    ],
)
def test_a_doi_after_the_abstracts_last_sentence_is_the_papers_own(tmp_path, ending, names):
    paper = drawn(tmp_path, rf"{HEAD} Abstract\par {LONG} {ending}{TEXT}")
    assert paper.identifiers == names
    assert (paper.abstract == LONG) == bool(names)
