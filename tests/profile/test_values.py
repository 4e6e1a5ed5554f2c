import datetime as dt
from zoneinfo import ZoneInfo

import pytest
import tzlocal

from recommender.errors import UsageError
from recommender.profile.delivery import DAYS, Channel
from recommender.profile.likes import IdentifiedPaper
from recommender.profile.schema import Interest
from recommender.profile.sources import (
    ArxivSource,
    BiorxivSource,
    JournalSource,
    MedrxivSource,
    PubmedSource,
)


@pytest.mark.parametrize(
    ("written", "time"),
    [
        *[(written, "08:00") for written in ("8:00", "08:00:00", "8", "8am", "8 A.M.", "0800")],
        *[(written, "17:30") for written in ("17:30", "5:30 PM", "17.30", "17h30")],
        ("12am", "00:00"),
        ("12pm", "12:00"),
        ("noon", "12:00"),
    ],
)
def test_a_time_is_read_as_a_person_would(load, written, time):
    assert load(f"digest:\n  at: {written}").digest.at == dt.time.fromisoformat(time)


@pytest.mark.parametrize(
    ("written", "days"),
    [
        ("mon-fri", "mon tue wed thu fri"),
        ("Monday to Friday", "mon tue wed thu fri"),
        ("weekdays", "mon tue wed thu fri"),
        ("sun-thu", "mon tue wed thu sun"),
        ("[Thurs, tue]", "tue thu"),
        ("Mondays and Fri – Sat", "mon fri sat"),
        ("mon, wed", "mon wed"),
        ("weekend", "sat sun"),
        ("weekly", "mon"),
        ("weekly, fri", "fri"),
        ("daily", " ".join(DAYS)),
        ("every day", " ".join(DAYS)),
    ],
)
def test_days_come_in_the_order_of_the_week(load, written, days):
    assert load(f"digest:\n  days: {written}").digest.days == tuple(days.split())


@pytest.mark.parametrize("written", ['"22:00-07:00"', "22-7", "10pm to 7am", "[22:00, 7:00]"])
def test_quiet_hours_may_span_midnight(load, written):
    assert load(f"alerts:\n  quiet: {written}").alerts.quiet == (dt.time(22), dt.time(7))


@pytest.mark.parametrize(("written", "budget"), [("2", 2), ("off", 0), ("{per_week: .5}", 0.5)])
def test_the_alert_budget_has_short_forms(load, written, budget):
    assert load(f"alerts: {written}").alerts.per_week == budget


def test_a_time_zone_is_read_in_any_case(load):
    assert load("digest: {timezone: america/new york}").digest.zone == ZoneInfo("America/New_York")


def test_the_time_zone_is_the_machines_when_left_out(load, monkeypatch):
    try:
        with monkeypatch.context() as machine:
            machine.setenv("TZ", "Asia/Tokyo")
            tzlocal.reload_localzone()
            assert load("about: x").digest.zone == ZoneInfo("Asia/Tokyo")
    finally:
        tzlocal.reload_localzone()


def test_a_machine_without_a_time_zone_is_told_what_to_set(load, monkeypatch):
    monkeypatch.setattr(tzlocal, "get_localzone", lambda: ZoneInfo("No/Where"))
    with pytest.raises(UsageError, match="timezone: Europe/Berlin"):
        load("about: x").digest.zone  # noqa: B018


@pytest.mark.parametrize(
    ("written", "source"),
    [
        ("arxiv: cs.LG, stat.ML", ArxivSource(arxiv=("cs.LG", "stat.ML"))),
        ("arXiv: [CS.lg+stat.ml, hep-th]", ArxivSource(arxiv=("cs.LG", "stat.ML", "hep-th"))),
        ("{arxiv: cs, cross_lists: no}", ArxivSource(arxiv=("cs",), cross_lists=False)),
        ("bioRxiv: Cell_Biology, ecology", BiorxivSource(biorxiv=("cell biology", "ecology"))),
        ("medrxiv: HIV/AIDS", MedrxivSource(medrxiv=("hiv aids",))),
        ("journal: 2050084x", JournalSource(journal=("2050-084X",))),
        ("journal: 0028-0836", JournalSource(journal=("0028-0836",))),
        ("pubmed: a, b AND “c d”[ti]", PubmedSource(pubmed='a, b AND "c d"[ti]')),
        ("pubmed: “c d”[ti] OR e", PubmedSource(pubmed='"c d"[ti] OR e')),
    ],
)
def test_a_source_is_read_however_it_is_written(load, written, source):
    assert load(f"sources:\n  - {written}").sources == (source,)


def test_sources_need_no_dashes(load):
    assert load("sources:\n  arxiv: cs\n  cross_lists: false\n  pubmed: crispr").sources == (
        ArxivSource(arxiv=("cs",), cross_lists=False),
        PubmedSource(pubmed="crispr"),
    )


@pytest.mark.parametrize(
    ("written", "authors"),
    [
        ("Pearl, Judea", ("Pearl, Judea",)),
        ("\n    - Pearl, Judea", ("Pearl, Judea",)),
        ("['Pearl, Judea']", ("Pearl, Judea",)),
        ("[“Pearl, Judea”, ‘O’Neil, C.’]", ("Pearl, Judea", "O’Neil, C.")),
        ("[Pearl, J., Curie, M. S.]", ("Pearl, J.", "Curie, M. S.")),
        ("Judea Pearl, Marie Curie", ("Judea Pearl", "Marie Curie")),
        ("[Pearl, Curie]", ("Pearl", "Curie")),
    ],
)
def test_a_comma_within_a_name_does_not_make_two_authors(load, written, authors):
    assert load(f"follow:\n  authors: {written}").follow.authors == authors


def test_a_name_cut_at_its_comma_never_mutes_two_surnames(load, problems):
    assert '["Wang, Wei"] for one' in problems("mute: {authors: [Wang, Wei]}")[0]
    assert load("mute: {authors: ['Wang', 'Wei']}").mute.authors == ("Wang", "Wei")


def test_words_that_yaml_would_convert_stay_words(load):
    keywords = load("follow: {keyword: [NO, on, 1e3, 007, 2024-01-01]}").follow.keywords
    assert keywords == ("NO", "on", "1e3", "007", "2024-01-01")


@pytest.mark.parametrize("written", ["one\n  two", "|\n  one\n  two", "\n  - one\n  - two"])
def test_about_may_have_several_lines(load, written):
    assert load(f"about: {written}").about.split() == ["one", "two"]


def test_interests_have_short_forms(load):
    paper = IdentifiedPaper(id="arxiv:2404.10010")
    assert load("interests: {a: [2404.10010], b: 2404.10010, c: words, d: }").interests == {
        "a": Interest(liked=(paper,)),
        "b": Interest(liked=(paper,)),
        "c": Interest(about="words"),
        "d": Interest(about="d"),
    }
    assert load("interests: [a, b]").interests == {
        "a": Interest(about="a"),
        "b": Interest(about="b"),
    }


def test_a_channel_is_a_url_with_or_without_what_to_send(load):
    assert load("channels:\n  - a: ${A}\n  - b: {url: 'json://h', send: alert}").channels == {
        "a": Channel(url="${A}", send=("digests", "alerts")),
        "b": Channel(url="json://h", send=("alerts",)),
    }


def test_an_address_may_come_with_a_name(load):
    assert load("email: A Member <a+b@example.org>").email == "a+b@example.org"


def test_empty_keys_are_empty(load):
    keys = "name about liked disliked interests follow mute sources digest alerts channels email"
    assert load("".join(f"{key}:\n" for key in keys.split())) == load("") == load("liked:\n  -\n")
    assert load("# nothing yet").name == "me"
