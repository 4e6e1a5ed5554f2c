import pytest

from recommender.errors import FormatError
from recommender.usecases import drafts
from tests.support.shelf import paper, papers, write_papers, write_profile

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
    assert (read.title, read.authors) == ("Grasper: résumé", ("Ada Reader", "B. Other"))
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
