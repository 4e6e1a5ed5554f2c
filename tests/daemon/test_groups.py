import re

import pytest

from daemon.admin.doctor import examine
from recommender.errors import UsageError
from recommender.recommend import groups
from recommender.recommend.explain import why
from recommender.recommend.pipeline import recommend
from recommender.voting import votes
from tests.support.http import Server
from tests.support.lab import ids_in, ids_of
from tests.support.shelf import inline, paper


def likes(*topics):
    return inline(*(paper(topic, number) for topic in topics for number in (600, 601, 602)))


@pytest.fixture
def group(lab):
    lab.profile("ada", liked=likes("conformal"), channels=None)
    lab.profile("ben", liked=likes("conformal", "robot"), channels=None)
    lab.profile("cy", liked=likes("protein"), channels=None, sources=[{"arxiv": "q-bio.BM"}])
    keys = {"members": ["ada", "ben", "cy"], "digest": {"papers": 6}}
    lab.profile("lab", liked=None, sources=None, **keys)
    return (
        lab.announce(5),
        lab.announce(5, "robot"),
        lab.announce(5, "protein", categories=("q-bio.BM",)),
    )


def whom(mail):
    return re.findall(r"^For (.*)\.$", mail.text, re.M)


def test_each_paper_comes_once_shared_ones_first_and_everyone_gets_some(lab, group):
    (mail,) = lab.run()
    assert len(ids_in(mail.text)) == len(whom(mail)) == 6
    assert (whom(mail)[0], whom(mail).count("cy")) == ("ada, ben", 2)
    assert not re.search("Because you|In common|recommend like", mail.text + mail.html)
    assert not any(like["title"] in mail.text for like in likes("conformal", "protein"))
    lab.clock.advance(days=1)
    lab.announce(1)
    assert not ids_in(lab.run()[0].text) & ids_in(mail.text)


def test_a_member_opts_out_and_anothers_fault_is_their_own(lab, group):
    lab.profile("cy", liked=likes("protein"), channels=None, groups=False)
    lab.profile("ben", liked=[{"file": "gone.bib"}], channels=None)
    (mail,) = lab.run()
    assert (set(whom(mail)), "gone.bib" in mail.text) == ({"ada"}, False)


def test_a_mistyped_member_is_named(lab, group):
    lab.profile("lab", liked=None, members=["ada", "bne"])
    assert ids_in(lab.run()[0].text) == ids_of(group[0])
    settings = lab.workspace.settings.model_copy(update={"profiles": lab.profiles})
    found = {(one.part, one.ok): one.summary for one in examine(settings, False)}
    assert "is called bne" in found["profile", False]
    assert found["members", True] == "lab: ranks for ada"


def test_the_list_on_demand_leaves_out_what_a_member_has(lab, group):
    before = recommend(lab.workspace, lab.reader("lab"), top=15).papers
    (theirs, *_) = (pick.paper.id for pick in before if pick.members == ("cy",))
    votes.act_on(lab.workspace, lab.reader("cy"), votes.Action.SAVE, [theirs])
    after = recommend(lab.workspace, lab.reader("lab"), top=15).papers
    assert {pick.paper.id for pick in before} - {pick.paper.id for pick in after} == {theirs}


def test_members_take_turns_and_one_without_papers_takes_none():
    chosen = groups.shared_out({"ada": range(9), "ben": range(10, 19), "idle": []}, 6)
    assert chosen == [0, 10, 1, 11, 2, 12]


def test_why_tells_whom_a_paper_suits_and_where_it_stands(lab, group):
    reader = lab.reader("lab")
    for row, pick in enumerate(recommend(lab.workspace, reader).papers, 1):
        answer = why(lab.workspace, reader, pick.paper.id)
        assert (answer.state, answer.rank, answer.recommendation) == ("shown", row, pick)
        assert all(name in answer.explanation for name in pick.members)


def test_a_group_has_no_interest_to_list(lab, group):
    with pytest.raises(UsageError, match="lab is a group"):
        recommend(lab.workspace, lab.reader("lab"), interest="nonsense")


def test_one_members_feed_is_read_if_public_and_else_said_to_be_left_out(lab):
    def feed(one):
        item = f"<item><title>{one.title}</title><description>{one.abstract}</description></item>"
        return f'<rss version="2.0"><channel><title>News</title>{item}</channel></rss>'.encode()

    public, private = paper("conformal", 700), paper("conformal", 701)
    with Server() as server:
        server.on("/open", feed(public))
        server.on("/closed", feed(private))
        lab.profile("ada", channels=None, sources=[{"feed": f"{server.url}/open"}])
        lab.profile("ben", channels=None, sources=[{"feed": f"{server.url}/closed?token=s3cret"}])
        lab.profile("lab", liked=None, sources=None, members=["ada", "ben"])
        (mail,) = lab.run()
    text = " ".join(mail.text.split())
    assert (public.title in text, private.title in text) == (True, False)
    assert "private feed that only ben names is not read" in text
    assert ("only ada" in text, "s3cret" in text) == (False, False)


def test_profiles_on_one_webhook_are_told_apart(lab):
    for name in ("ada", "ben_b"):
        lab.profile(name, channels={"lab": lab.chat.slack_url})
    lab.announce(2)
    lab.run()
    titles = [post.json["blocks"][0]["text"]["text"] for post in lab.chat.posts]
    assert titles == ["2 new papers for ada · 10 Jun", "2 new papers for ben b · 10 Jun"]


def test_neither_a_members_own_file_nor_a_vote_shows(lab):
    private, (liked, *_) = lab.papers(1), lab.announce(3)
    files = [{"file": lab.drop("review.json", private)}, {"file": "secret.bib"}]
    lab.profile("ada", liked=[*likes("conformal"), liked.id], channels=None, sources=files)
    lab.profile("ben", liked=likes("conformal"), channels=None)
    lab.profile("lab", liked=None, sources=None, members=["ada", "ben"])
    (mail,) = lab.run()
    assert (whom(mail), "secret.bib" in mail.text) == (["ada, ben"] * 3, False)
