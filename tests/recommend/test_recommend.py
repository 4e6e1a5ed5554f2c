from dataclasses import replace
from datetime import date, timedelta

import pytest

from recommender.errors import ProfileError, RecommenderError
from recommender.paper import Paper
from recommender.recommend.pipeline import recommend
from tests.support.http import Answer, Server
from tests.support.shelf import announce, ids, inline, paper, papers, write_papers

CONFORMAL = [paper("conformal", number) for number in range(8)]


def test_papers_like_the_liked_one_come_first_and_it_is_not_among_them(online, me):
    results = recommend(online, me(liked=[CONFORMAL[0].id]), top=7)
    assert set(ids(results)) == {one.id for one in CONFORMAL[1:]}
    assert {pick.reasons.likes[0].id for pick in results.papers} == {CONFORMAL[0].id}
    assert (results.warnings, results.considered) == ([], 23)


def test_a_first_run_on_a_sunday_shows_the_past_week(online, me, clock):
    clock.advance(days=4)
    assert clock().strftime("%A") == "Sunday"
    assert len(recommend(online, me(about="conformal prediction")).papers) == 10


def test_a_like_is_looked_up_once_and_a_fresh_source_is_not_fetched_again(online, me, arxiv):
    arxiv.add([old := paper("robot", 30, date=date(2026, 1, 5))])
    first = recommend(online, me(liked=[old.url]))
    assert first.papers[0].reasons.likes[0].title == old.title
    asked = len(arxiv.requests)
    assert recommend(online, me(liked=[old.url])) == first
    assert len(arxiv.requests) == asked


def test_a_throttled_lookup_is_told_and_finished_later(online, me, arxiv, clock, tmp_path):
    pool = write_papers(tmp_path / "pool.jsonl", papers())
    arxiv.add([old := paper("robot", 30, date=date(2026, 1, 5))])
    reader = me(liked=[old.id], about="protein folding")
    arxiv.fail("429")
    first = recommend(online, reader, given=[pool])
    assert first.papers
    assert any(old.id in line and "pending" in line for line in first.warnings)
    arxiv.heal()
    clock.advance(hours=1)
    later = recommend(online, reader, given=[pool])
    assert later.warnings == []
    assert old.id in {like.id for pick in later.papers for like in pick.reasons.likes}


def test_an_unknown_identifier_is_named_and_its_miss_remembered(online, me, arxiv):
    reader = me(liked=["2101.99999"], about="robot grasping")
    assert "arxiv:2101.99999" in recommend(online, reader).warnings[0]
    asked = len(arxiv.requests)
    assert recommend(online, reader).warnings == []
    assert len(arxiv.requests) == asked


def test_the_default_period_is_a_week_and_since_changes_it(online, me, clock):
    reader = me(about="conformal prediction")
    recommend(online, reader)
    clock.advance(days=9)
    assert "--since" in recommend(online, reader).warnings[0]
    assert recommend(online, reader, since=timedelta(days=14)).considered == 24


def test_one_failing_source_does_not_stop_the_others(online, me):
    with Server() as server:
        server.on("/", Answer("<html><body>Blocked</body></html>"))
        sources = [{"feed": f"{server.url}/new.xml"}, {"file": "gone.bib"}, {"arxiv": "cs.LG"}]
        results = recommend(online, me(about="protein folding", sources=sources))
    assert (len(results.papers), len(results.warnings), results.failed) == (10, 2, False)


def test_a_failed_fetch_is_no_quiet_day(online, me, arxiv, clock):
    arxiv.fail("406")
    with pytest.raises(RecommenderError, match="406"):
        recommend(online, me(about="protein folding"))
    arxiv.heal()
    clock.advance(hours=6)
    recommend(online, me(about="protein folding"))
    clock.advance(days=1)
    arxiv.fail("406")
    stale = recommend(online, me(about="protein folding"))
    assert stale.failed
    assert stale.papers


def test_a_pool_of_two_is_ranked(online, me, tmp_path):
    pool = write_papers(tmp_path / "two.jsonl", [paper("robot", 1), paper("protein", 1)])
    results = recommend(online, me(liked=inline(paper("protein", 2))), given=[pool])
    assert ids(results) == [paper("protein", 1).id, paper("robot", 1).id]


def test_a_files_own_ids_are_printed_and_belong_to_that_file(online, me, tmp_path):
    for topic in ("robot", "protein"):
        one = paper(topic, 40, identifiers=(), given_id="1")
        pool = write_papers(tmp_path / f"{topic}.jsonl", [one])
        [pick] = recommend(online, me(about=topic), given=[pool]).papers
        assert (pick.paper.id, pick.paper.title) == ("1", one.title)


def test_only_dislikes_gives_a_message_that_says_what_to_add(online, me):
    with pytest.raises(ProfileError, match=r"only dislikes.*`liked:`.*`about:`"):
        recommend(online, me(disliked=inline(CONFORMAL[0])))


def test_a_like_that_is_only_a_title_is_not_recommended_back(online, me):
    results = recommend(online, me(liked=[{"title": CONFORMAL[3].title.upper()}]), top=30)
    assert results.papers
    assert CONFORMAL[3].id not in ids(results)


def test_an_entry_that_names_both_versions_hides_both(online, me, tmp_path):
    journal = paper("conformal", 50, identifiers=("doi:10.1000/j",))
    announce(online, [CONFORMAL[0], journal])
    (tmp_path / "mine.bib").write_text(
        f"@article{{a, title={{Conformal notes}}, doi={{10.1000/j}}, url={{{CONFORMAL[0].url}}}}}"
    )
    shown = ids(recommend(online, me(liked=[{"file": "mine.bib"}], about="conformal"), top=30))
    assert not {journal.id, CONFORMAL[0].id} & set(shown)


def test_a_withdrawn_paper_is_not_recommended(online, me):
    announce(online, [CONFORMAL[0], replace(CONFORMAL[1], withdrawn=True)])
    assert ids(recommend(online, me(about="conformal"))) == [CONFORMAL[0].id]


def test_followed_papers_get_a_capped_section_and_mute_wins(online, me):
    author, muted = paper("protein", 2).authors[0], paper("robot", 3)
    reader = me(
        liked=[CONFORMAL[0].id],
        follow={"keywords": ["robot grasping"], "authors": [author]},
        mute={"authors": list(muted.authors)},
    )
    results = recommend(online, reader, top=3)
    section = [pick for pick in results.papers if pick.extra]
    assert results.papers[3:] == section
    assert len(section) == 5
    assert {pick.followed for pick in section} == {"keyword robot grasping", f"author {author}"}
    assert [pick.score for pick in section] == sorted((p.score for p in section), reverse=True)
    assert muted.id not in ids(recommend(online, reader, top=50))


def test_papers_without_text_are_accounted_for(online, me, tmp_path):
    (pool := tmp_path / "ids.txt").write_text(f"{CONFORMAL[0].url}\narXiv:2101.99999\n")
    results = recommend(online, me(about="conformal"), given=[pool])
    assert [pick.paper.title for pick in results.papers] == [CONFORMAL[0].title]
    assert "arxiv:2101.99999" in results.warnings[0]


def test_a_feeds_older_items_are_new_on_first_sight(online, me):
    item = Paper(title="Conformal prediction for herons", url="https://example.org/herons")
    with Server() as server:
        server.on(
            "/",
            f"<rss version='2.0'><channel><item><title>{item.title}</title><link>{item.url}</link>"
            "<pubDate>Fri, 01 May 2026 00:00:00 GMT</pubDate></item></channel></rss>",
        )
        reader = me(about="conformal", sources=[{"feed": server.url}])
        assert recommend(online, reader).papers[0].paper.title == item.title
        assert recommend(online, reader, since=timedelta(days=7)).papers == []
        assert recommend(online, reader, given=[server.url]).papers[0].paper.url == item.url


def test_since_goes_by_the_year_where_a_file_has_no_more(online, me, tmp_path):
    (pool := tmp_path / "pool.bib").write_text(
        "@misc{a, title={Old robots}, year=2001}\n@misc{b, title={New robots}, year=2026}\n"
    )
    results = recommend(online, me(about="robots"), given=[pool], since=timedelta(days=7))
    assert [pick.paper.title for pick in results.papers] == ["New robots"]
