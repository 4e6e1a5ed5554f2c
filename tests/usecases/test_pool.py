import pytest

from recommender.paper import Paper
from recommender.profile.schema import Rules
from recommender.usecases.pool import Matcher


@pytest.mark.parametrize(
    ("keyword", "text", "matches"),
    [
        ("RAG", "On RAG-based systems", True),
        ("RAG", "Average leverage", False),
        ("self supervised", "Self-Supervised learning", True),
        ("Schrodinger bridge", "A Schrödinger Bridge", True),
        ("C++", "Written in C++.", True),
        ("C++", "Written in C.", False),
        ("扩散模型", "一种扩散模型的方法", True),
        ("LLM", "基于LLM的方法", True),
    ],
)
def test_a_keyword_matches_whole_words(keyword, text, matches):
    assert bool(Matcher([Paper(abstract=text)]).matches(Rules(keywords=[keyword]))) == matches


@pytest.mark.parametrize(
    ("author", "matches"),
    [
        ("Zoë Exämple", True),
        ("Example, Zoe", True),
        ("Z. Example", True),
        ("Zack Example", False),
        ("Zoe Examples", False),
    ],
)
def test_an_author_matches_in_the_usual_spellings(author, matches):
    paper = Paper(authors=("First Author", author))
    assert bool(Matcher([paper]).matches(Rules(authors=["Zoe Example"]))) == matches
