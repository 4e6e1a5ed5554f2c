import pytest

from recommender.paper import Paper
from recommender.profile.schema import Rules
from recommender.recommend.rules import Matcher


@pytest.mark.parametrize(
    ("keyword", "text", "matches"),
    [
        ("RAG", "On RAG-based systems", True),
        ("RAG", "Average leverage", False),
        ("self supervised", "Self-Supervised learning", True),
        ("Schrodinger bridge", "A Schrödinger Bridge", True),
        ("large language model", "Large Language Models", True),
        ("Large Language Models", "a large language model", True),
        ("LLMs", "An LLM-based judge", True),
        ("policies", "One policy", True),
        ("policy", "Two policies", True),
        ("loss", "Two losses", True),
        ("approaches", "An approach", True),
        ("news", "A new method", False),
        ("AIDS", "A visual aid", False),
        ("rat", "Learning rates", False),
        ('"world model"', "World models", True),
        ("“world model”", "A world model", True),
        ("hallucinat*", "It hallucinates", True),
        ("hallucinat* detection", "Hallucination detection", True),
        ("A*", "About A* search", True),
        ("A*", "About a search", False),
        ('""', "Anything", False),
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


@pytest.mark.parametrize(
    "rule", ["Prof. Zoe Example", "Prof. Dr. Example", "dr. zoe example", '"Zoe Example"']
)
def test_a_title_or_quotes_are_no_part_of_a_name(rule):
    assert Matcher([Paper(authors=("Zoe Example",))]).matches(Rules(authors=[rule]))
