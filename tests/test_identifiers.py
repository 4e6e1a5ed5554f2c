import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.identifiers import find, link, parse

SPELLINGS = {
    "arxiv:2107.07511": [
        "2107.07511",
        " 2107.07511v3 ",
        "arXiv: 2107.07511",
        "arXiv:2107.07511v2 [cs.LG]",
        "https://arxiv.org/abs/2107.07511?context=stat",
        "arxiv.org/pdf/2107.07511v1.pdf",
        "https://huggingface.co/papers/2107.07511",
        "https://doi.org/10.48550/ARXIV.2107.07511",
        "oai:arXiv.org:2107.07511v1",
        "２１０７．０７５１１",
    ],
    "arxiv:math/0309136": ["math.GT/0309136v2", "https://arxiv.org/abs/math/0309136"],
    "arxiv:solv-int/9901001": ["solv-int/9901001v1"],
    "doi:10.1234/abc(1)_2": [
        "10.1234/ABC(1)_2",
        "DOI: 10.1234/abc(1)\\_2.",
        "doi: https://doi.org/10.1234/abc(1)_2",
        "http://dx.doi.org/10.1234%2Fabc%281%29_2",
        "https://journal.example/doi/10.1234/abc(1)_2/full?source=mail",
        "<https://doi.org/10.1234/abc(1)_2>",
    ],
    "doi:10.1002/(sici)1-2<3::aid-x>3.0.co;2-b": ["10.1002/(SICI)1-2<3::AID-X>3.0.CO;2-B"],
    "doi:10.1101/2020.01.02.123456": [
        "https://www.biorxiv.org/content/10.1101/2020.01.02.123456v2.full.pdf"
    ],
    "doi:10.1038/s41586-021-03819-2": ["https://www.nature.com/articles/s41586-021-03819-2"],
    "pmid:123": ["PMID: 123", "pmid123", "https://pubmed.ncbi.nlm.nih.gov/123/"],
}
FRAGMENTS = ["10.1234/", "doi:", "arXiv:", "2107.07511", "v2", "%2F", "%", "(", ")", ".", "/", "a"]
FRAGMENTS += ["pmid:", "1", " ", "https://doi.org/", "math/0309136", "10.48550/arxiv.", "é", "?"]


@pytest.mark.parametrize(
    ("name", "text"), [(name, text) for name, texts in SPELLINGS.items() for text in texts]
)
def test_every_spelling_gives_the_canonical_name(name, text):
    assert parse(text) == name


@pytest.mark.parametrize(
    "text", ["", "12345678", "2404.1001", "3.14159", "see 2107.07511", "https://example.org/a"]
)
def test_other_text_is_no_identifier(text):
    assert parse(text) is None


def test_free_text_gives_its_identifiers_in_order_without_their_punctuation():
    text = "See (doi:10.1234/a(1)), [x](https://doi.org/10.1234/b); 2107.07511, arXiv:2107.07511v2."
    assert find(text) == ["doi:10.1234/a(1)", "doi:10.1234/b", "arxiv:2107.07511"]


def test_numbers_that_only_resemble_an_id_are_left_alone():
    assert find("a loss of 1234.56789, at $2107.07511, in 10.1234/ or x2107.07511") == []


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_link_leads_back_to_its_identifier(name):
    assert link(name).startswith("https://")
    assert parse(link(name)) == name


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2)).map("".join))
def test_any_text_gives_only_names_that_have_a_page(text):
    for name in filter(None, [parse(text), *find(text)]):
        assert link(name).startswith("https://")
