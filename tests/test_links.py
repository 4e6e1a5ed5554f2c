import json

import pytest

from recommender import formats
from recommender.links import code_link, pdf_link
from recommender.messages.exports import render_papers
from recommender.paper import Paper

REPO = "https://github.com/lab/sets"


@pytest.mark.parametrize(
    ("abstract", "link"),
    [
        (f"Code is available at {REPO}.", REPO),
        ("See github.com/lab/sets, or the appendix.", REPO),
        (rf"It is $\href{{{REPO}\_v2}}{{here}}$.", f"{REPO}_v2"),
        (f"We release it ({REPO}/tree/main); it is fast.", f"{REPO}/tree/main"),
        (f"Available at {REPO}.Warning: it is slow.", REPO),
        (f"Available at {REPO}{REPO}", REPO),
        (f"We extend https://github.com/other/tool. Our code: {REPO}", REPO),
        (f"Code and videos: https://lab.github.io and {REPO}", REPO),
        ("Code and data are at https://lab.github.io/sets/.", "https://lab.github.io/sets/"),
        ("Code will be released. Project page: https://lab.github.io", ""),
        ("Data are at https://example.org/data. We study error-correcting codes.", ""),
        ("Code is available at https://github.com/lab/ sets.", ""),
        ("We crawled github.com and notgithub.com/a/b.", ""),
        ("Code: javascript:alert(1)", ""),
    ],
)
def test_the_code_link_is_the_one_that_the_abstract_names(abstract, link):
    assert code_link(Paper(abstract=abstract)) == link


@pytest.mark.parametrize(
    ("name", "url", "pdf"),
    [
        ("arxiv:hep-th/9901001", "", "https://arxiv.org/pdf/hep-th/9901001"),
        ("doi:10.1101/123456", "", "https://www.biorxiv.org/content/10.1101/123456.full.pdf"),
        (
            "doi:10.1101/2020.01.02.20012345",
            "",
            "https://www.medrxiv.org/content/10.1101/2020.01.02.20012345.full.pdf",
        ),
        ("doi:10.1101/gr.123456.111", "https://example.org/article", ""),
        ("", "https://openreview.net/forum?id=a-B1", "https://openreview.net/pdf?id=a-B1"),
        ("", "https://aclanthology.org/N19-1423/", "https://aclanthology.org/N19-1423.pdf"),
        ("", "file:///home/me/paper.pdf", ""),
    ],
)
def test_the_pdf_link_follows_from_the_record(name, url, pdf):
    assert pdf_link(Paper(identifiers=(name,), url=url)) == pdf


def test_a_files_pdf_reaches_the_json(tmp_path):
    file = tmp_path / "volume.bib"
    file.write_text(
        "@inproceedings{a, title={Small sets}, author={Example, Ada}, pdf={https://a.org/1.pdf},"
        f"url={{https://a.org/1.html}}, abstract={{Code is at {REPO}.}}}}"
    )
    (record,) = json.loads(render_papers(formats.read_file(file).papers, "json"))["papers"]
    links = [record[key] for key in ("url", "pdf_url", "code_url")]
    assert links == ["https://a.org/1.html", "https://a.org/1.pdf", REPO]
