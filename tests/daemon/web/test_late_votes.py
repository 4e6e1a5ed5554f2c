"""A vote that arrives late, or twice, never replaces a newer one."""

from datetime import timedelta

import pytest

from recommender.voting import votes
from recommender.voting.votes import Action
from tests.support.web import SAMPLE


@pytest.mark.parametrize(
    ("late", "newer", "left_on"),
    [
        ("dislike", ["like"], ["liked"]),
        ("like", ["like", "unlike"], []),
        ("save", ["save", "unsave"], []),
        ("forget", ["save"], ["saved"]),
        ("save", ["like"], ["liked", "saved"]),
    ],
)
def test_a_late_action_changes_only_what_nothing_newer_has(web, clock, late, newer, left_on):
    tapped, paper = clock(), [SAMPLE[0]["id"]]
    for action in newer:
        clock.advance(minutes=1)
        votes.act_on(web.workspace, web.reader(), Action(action), paper)
    votes.act_on(web.workspace, web.reader(), Action(late), paper, at=tapped)
    assert [name for name in ("liked", "disliked", "saved") if web.shelf(name)] == left_on


def test_a_clock_that_was_ahead_blocks_no_later_vote(web, clock):
    def vote(action, at):
        votes.act_on(web.workspace, web.reader(), action, [SAMPLE[0]["id"]], at=at)

    vote(Action.DISLIKE, clock() + timedelta(days=300))
    clock.advance(minutes=1)
    vote(Action.LIKE, clock())
    assert web.shelf("liked")
    clock.advance(days=-5)
    vote(Action.DISLIKE, clock())
    assert web.shelf("disliked")
