from dataclasses import replace

from recommender.paper import Paper
from recommender.ranking.model import score


def test_a_reworded_copy_is_caught_without_its_title_and_a_neighbour_is_not(shelf):
    reworded = shelf.papers[31].abstract.replace(" the ", " this ") + " Code is available."
    assert score(shelf.training([reworded]), shelf.all).copies.nonzero()[0].tolist() == [31]


def test_a_like_that_is_only_a_title_hides_its_paper_and_no_similar_title(shelf):
    like = Paper(title="GRAPH ATTENTION NETWORKS.")
    pool = shelf.documents([41, Paper(title="Heterogeneous Graph Attention Networks")])
    assert score(shelf.training([like]), pool).copies.tolist() == [True, False]


def test_a_shared_title_or_an_about_sentence_hides_nothing(shelf):
    one, other = (replace(shelf.papers[n], title="Letter to the editor") for n in (1, 55))
    training = shelf.training([one], about=["graph attention networks"])
    assert not score(training, shelf.documents([other, 41])).copies.any()


def test_another_teams_paper_is_never_a_copy_however_close(shelf):
    mine = replace(shelf.papers[31], authors=("Ada Okafor", "Li Wei"))
    again = replace(mine, abstract=f"{mine.abstract} Code is available.", authors=("Okafor, A.",))
    rival = replace(again, authors=("Jan Novak",))
    assert score(shelf.training([mine]), shelf.documents([again, rival])).copies.tolist() == [1, 0]
