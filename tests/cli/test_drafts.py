import shutil
import subprocess

import pytest

from recommender.errors import FormatError
from recommender.paper import Paper
from recommender.search import drafts
from tests.support.shelf import inline, paper, papers, write_papers, write_profile

NEAR, CITED = paper("robot", 2), paper("robot", 3)
FILES = {
    "draft.tex": r"""\documentclass{article}\newcommand{\ours}{Grasper}
        \title{\ours: r\'{e}sum\'e}\author{Ada Reader \and B. Other\thanks{Funded.}}
        \begin{document}\maketitle % \input{old}
        \begin{abstract}\input{parts/abstract}\end{abstract}
        See \citep[p.~2]{used}. \input{draft} \input{missing}\bibliography{all}\end{document}""",
    "parts/abstract.tex": rf"{NEAR.abstract} \ours{{}} wins 5\% more~\cite{{used}}. % Or not.",
    "all.bib": f"@misc{{used, title={{{CITED.title}}}}}\n@misc{{unused, title={{{NEAR.title}}}}}",
    "draft.md": f'---\ntitle: "Grasper: résumé"\nauthor: [Ada Reader, B. Other]\n---\n'
    f"# Abstract\n\n{NEAR.abstract} **Grasper** wins 5% more [@used].\n\n"
    f"# References\n\n- {CITED.url}\n",
}


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "parts").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


@pytest.mark.parametrize("name", ["draft.tex", "draft.md"])
def test_a_draft_is_read_as_it_would_be_printed(tmp_path, name):
    read = drafts.read(tmp_path / name).paper
    assert read.title == "Grasper: résumé"
    assert read.abstract == f"{NEAR.abstract} Grasper wins 5% more."


def test_a_change_in_an_included_file_is_noticed(tmp_path):
    assert "without missing" in drafts.read(tmp_path / "draft.tex").warnings[0]
    (tmp_path / "parts/abstract.tex").write_text("Short.")
    with pytest.raises(FormatError, match="too little text"):
        drafts.read(tmp_path / "draft.tex")


@pytest.mark.parametrize("name", ["draft.tex", "draft.md"])
def test_similar_marks_what_the_draft_does_not_cite(cli, tmp_path, name):
    source = write_papers(tmp_path / "new.jsonl", papers())
    write_profile(tmp_path / "config/profiles/me.yaml", about="robots", sources=[{"file": source}])
    cli()
    found = cli("similar", name, "--top", 8, "--format", "json").json["papers"]
    assert (found[0]["id"], found[0]["passage"] in NEAR.abstract) == (NEAR.id, True)
    assert [one["id"] for one in found if not one.get("uncited")] == [CITED.id]
    assert "[not cited in your draft]" in cli("similar", name).out
    assert "typo.tex does not exist" in cli("similar", "typo.tex").err


SECRET = "Our zorbulator, which nobody has seen so far, goes one step beyond all that."
FOLDS, LIKED = paper("protein", 1), paper("protein", 40)
OWN = paper("conformal", 30, authors=("Ada Reader",))
WEAK = (
    "Rinds ripen slowly in damp limestone caves, where moulds bloom on wheels of salted curd. "
    "Farmers brush each wheel with brine twice weekly, a robot turns the heaviest, and buyers "
    "judge flavour, smell and firmness before autumn markets open in the valley towns."
)
SECTIONS = [
    (1, "Related work", ""),
    (2, "Proteins", f"{FOLDS.abstract} {SECRET}"),
    (2, "Enzymes", f"{LIKED.abstract} {SECRET}"),
    (1, "Grippers", f"{CITED.abstract} {SECRET}"),
    (1, "Coverage", f"{OWN.abstract} {SECRET}"),
    (1, "Cheese", WEAK),
    (1, "Acknowledgements", f"{paper('conformal', 4).abstract} {SECRET}"),
]


def write_sections(folder, suffix):
    (folder / "parts/body.tex").write_text(
        "".join(f"\\{'sub' * (d - 1)}section{{{name}}}\n{text}\n" for d, name, text in SECTIONS)
    )
    (folder / "long.tex").write_text(
        rf"\documentclass{{article}}\title{{Whiskers}}\author{{{OWN.authors[0]}}}\date{{}}"
        rf"\begin{{document}}\maketitle\begin{{abstract}}{PROSE}\end{{abstract}}"
        rf"\input{{parts/body}}\begin{{thebibliography}}{{9}}\bibitem{{a}} A. One. {CITED.title}."
        r"\end{thebibliography}\end{document}"
    )
    (folder / "long.md").write_text(
        f"# Whiskers\n\n{OWN.authors[0]}\n\n## Abstract\n\n{PROSE}\n\n"
        + "".join(f"#{'#' * depth} {name}\n\n{text}\n\n" for depth, name, text in SECTIONS)
        + f"## References\n\n### Articles\n\n{CITED.url} {paper('robot', 6).abstract}",
        newline="\r\n",
    )
    if suffix == "pdf":
        if not shutil.which("pdflatex"):
            pytest.skip("no pdflatex")
        command = ["pdflatex", "-interaction=batchmode", "long.tex"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return f"long.{suffix}"


@pytest.mark.parametrize("suffix", ["tex", "md", "pdf"])
def test_each_section_gets_the_close_papers_that_it_does_not_cite(cli, tmp_path, suffix):
    name = write_sections(tmp_path, suffix)
    source = write_papers(tmp_path / "new.jsonl", [*papers(), OWN])
    profile = tmp_path / "config/profiles/me.yaml"
    write_profile(profile, liked=inline(LIKED), sources=[{"file": source}])
    cli()
    found = cli("similar", name, "--top", 2, "--format", "json").json
    under = {one["heading"].split()[-1]: one["papers"] for one in found["sections"]}
    titles = [one["title"] for some in under.values() for one in some]
    assert len(found["papers"]) <= 2
    assert under["Proteins"][0]["title"] == FOLDS.title
    assert under["Enzymes"][0]["title"] == LIKED.title
    assert under.keys() <= {"Proteins", "Enzymes", "Grippers", "Coverage"}
    assert len(titles) == len({*titles} - {CITED.title, OWN.title})
    heading = "2 Enzymes" if suffix == "pdf" else "Related work › Enzymes"
    assert heading in cli("similar", name, "--top", 30).out
    assert heading in cli("similar", name, "--top", 30, "--format", "markdown").out
    assert FOLDS.title in cli("like", FOLDS.id).out
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("data/store*"))
    assert b"zorbulator" not in stored and b"Enzymes" not in stored


def tex(tmp_path, preamble="", abstract=""):
    (file := tmp_path / "other.tex").write_text(
        rf"{preamble}\begin{{document}}\begin{{abstract}}{NEAR.abstract} {abstract}"
        "\n\\end{abstract}\\end{document}"
    )
    return drafts.read(file)


@pytest.mark.parametrize(
    "byline",
    [
        r"\author{Ada Reader\\ A University \and Yi Wang \and J\"un Li}",
        r"\author{\name Ada Reader \email a@example.org \AND \name Yi Wang \AND \name Jun Li}",
        r"\author{\IEEEauthorblockN{1\textsuperscript{st} Ada Reader}\and Yi Wang$^{a}$, Jun Li}",
        r"\Author{Ada~B. Reader$^1$, Y. Wang\textsuperscript{a,b} and Jun Li\thanks{Bo Rival}}",
    ],
)
def test_ones_own_paper_is_told_from_a_namesakes_by_the_byline(tmp_path, byline):
    is_own = tex(tmp_path, rf"\title{{Same}}{byline}").is_published_as
    assert is_own(Paper(title="Renamed", authors=("Yi Wang", "Ada Reader", "New Member")))
    assert is_own(Paper(title="Same", authors=("A. Reader",)))
    for authors in (("Yi Wang",), ("Y. Wang", "J. Li", "Q. Zhao"), ("Ada Reader", "Bo Rival")):
        assert not is_own(Paper(title="Renamed", authors=authors))
    assert not is_own(Paper(title="Same", authors=("Bo Rival",)))


@pytest.mark.parametrize(
    ("preamble", "written", "read"),
    [
        (r"\let\ifanon\iffalse", "Yes.", "Yes."),
        (r"\newcommand{\cut}[1]{}\newcommand{\new}[1]{#1!}", r"\cut{No. }\new{Yes}", "Yes!"),
        (r"\def\a{Yes}\newcommand{\b}{\a{} sir}", r"\emph{\b}.", "Yes sir."),
        ("", r"\url{https://example.org/a%20b} is it.", "https://example.org/a%20b is it."),
    ],
)
def test_macros_and_comments_are_read_as_tex_reads_them(tmp_path, preamble, written, read):
    assert tex(tmp_path, preamble, written).paper.abstract == f"{NEAR.abstract} {read}"


PROSE = (
    "We steer a swarm of underwater gliders through kelp forests by whiskers that feel each eddy."
)


@pytest.mark.parametrize(
    "title",
    [
        r"\Large \bf Gliders in Kelp",
        r"{\LARGE\bfseries Gliders}\\[2ex] {\normalsize in Kelp}",
        r"\vspace{-1cm}\textbf{\Huge Gliders in Kelp}",
        r"\fontsize{20}{24}\selectfont\sffamily Gliders in Kelp",
    ],
)
def test_a_titles_type_is_no_part_of_it(tmp_path, title):
    (file := tmp_path / "a.tex").write_text(rf"\title{{{title}}}\begin{{document}}{PROSE}")
    assert drafts.read(file).paper.title == "Gliders in Kelp"


def test_a_no_break_space_may_follow_the_mark_of_a_heading(tmp_path):
    text = f"#\xa0Gliders\n\n##\xa0Methods\n\n{PROSE} {PROSE}\n"
    (file := tmp_path / "a.md").write_text(text, encoding="utf-8")
    draft = drafts.read(file)
    assert (draft.paper.title, draft.passages[0][0]) == ("Gliders", "Methods")


@pytest.mark.parametrize(
    "command",
    [r"\includechapter{intro}", r"\thesischapter{An Opening}{intro}", r"\abstractfile{intro}"],
)
def test_a_thesis_is_read_through_its_classs_own_commands(tmp_path, command):
    body = "\n".join(
        [r"\frontmatter", r"\makecover \pagestyle{plain}", command, r"\inputpart{end}"]
    )
    (file := tmp_path / "a.tex").write_text(f"\\title{{Gliders}}\\begin{{document}}\n{body}\n")
    with pytest.raises(FormatError, match=r"too little text.*without intro"):
        drafts.read(file)
    (tmp_path / "chapters/intro").mkdir(parents=True)
    (tmp_path / "chapters/intro/intro.tex").write_text(PROSE)
    file.write_text(file.read_text() + r"\end{document}")
    draft = drafts.read(file)
    assert draft.paper.abstract == PROSE
    assert draft.warnings == [f"{draft.name} is read without end. Check its path."]
