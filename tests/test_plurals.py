import pytest

from recommender.plurals import forms, singular

PAIRS = (
    "policy policies, model models, loss losses, approach approaches, box boxes, gpu gpus, "
    "api apis, llm llms, cache caches, movie movies, bias biases, virus viruses, cause causes, "
    "case cases, lens lenses, hero heroes, tie ties, day days"
)


@pytest.mark.parametrize("pair", PAIRS.split(", "))
def test_both_forms_have_one_singular(pair):
    one, many = pair.split()
    assert (singular(one), singular(many)) == (one, one)
    assert {one, many} <= set(forms(one)) & set(forms(many))


@pytest.mark.parametrize("word", ["news", "analysis", "corpus", "series", "gas", "its"])
def test_not_every_s_is_a_plural(word):
    assert singular(word) == word
