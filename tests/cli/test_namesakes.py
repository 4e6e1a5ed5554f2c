"""`init` from a name, an ORCID iD, Zotero or a journal's name."""

import pytest

from recommender.profile import load_profile
from tests.stand_ins.authors import ORCID, AuthorsStandIn, work
from tests.support.http import Answer
from tests.support.mail import MailServer
from tests.support.shelf import paper, papers, write_papers

ITEM = {"key": "AAAA2222", "data": {"itemType": "preprint", "title": paper("robot", 90).text}}


def works(topic, *numbers):
    return [work(n, paper(topic, n).title, paper(topic, n).abstract) for n in numbers]


@pytest.fixture
def people(services):
    people = AuthorsStandIn(services)
    people.add("First Last", ORCID, "Northern University", works("robot", 50, 51))
    return people


@pytest.fixture
def written(tmp_path):
    return tmp_path / "config/profiles/me.yaml"


@pytest.fixture
def init(cli, tmp_path):
    source = write_papers(tmp_path / "new.jsonl", papers())
    return lambda *given, **more: cli("init", *given, "--source", source, "-f", "json", **more)


def first_topic(outcome):
    return outcome.json["papers"][0]["title"].split()[0]


@pytest.mark.parametrize("typed", [["First Last"], ["First", "Last"], [f"orcid.org/{ORCID}"]])
def test_a_persons_papers_become_the_likes(init, people, written, typed):
    outcome = init(*typed)
    assert first_topic(outcome) == "Robot"
    assert paper("robot", 50).title in outcome.err
    assert load_profile(written).liked[0].orcid == ORCID


def test_namesakes_are_shown_and_never_guessed_between(init, people, written):
    other = people.add("First Last", None, "Southern Institute", works("protein", 60))
    outcome = init("First Last")
    assert (outcome.status, written.exists()) == (2, False)
    assert all(s in outcome.err for s in ("Northern", "Southern", paper("protein", 60).title))
    assert init("First Last", "--interactive", stdin="7\n2\nno\n").status == 0
    assert load_profile(written).liked[0].orcid == other["id"]
    assert first_topic(init("First Last at Northern", "-p", "other.yaml")) == "Robot"


def test_orcid_stands_in_while_openalex_is_out_of_credits(init, people, services):
    for path in ("/openalex/authors", "/openalex/works"):
        services.on(path, Answer(status=429, headers={"Retry-After": 30_000}))
    outcome = init("First Last")
    assert first_topic(outcome) == "Robot"
    assert "OpenAlex is limiting requests" in outcome.err


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("Nobody Known", "give your ORCID iD"),
        ("0000-0002-1825-0098", "check digit"),
        ("https://scholar.google.com/citations?user=abc", "choose Export and BibTeX"),
    ],
)
def test_what_finds_nobody_says_what_to_do(init, people, written, typed, said):
    outcome = init(typed)
    assert (outcome.status, written.exists()) == (2, False)
    assert said in outcome.err


@pytest.mark.parametrize(
    ("typed", "path", "entry"),
    [
        ("https://www.zotero.org/groups/77/lab/library", "/zotero/groups/77", {"group": "77"}),
        ("https://www.zotero.org/someone", "/zotero/users/12", {"user": "12"}),
        ("zotero", "/zotero_local/users/0", {"local": True}),
    ],
)
def test_zotero_becomes_a_live_entry(init, services, written, typed, path, entry):
    services.on("/zotero_site/someone", '<script>{"profileUserID":12}</script>')
    services.on(f"{path}/items/top", Answer([ITEM], headers={"Last-Modified-Version": 3}))
    assert first_topic(init(typed)) == "Robot"
    assert load_profile(written).liked[0].zotero.model_dump(exclude_defaults=True) == entry


def test_a_running_zotero_is_offered(init, services, written):
    services.on("/zotero_local/users/0/items/top", [ITEM])
    assert init("--interactive", stdin="y\nno\n").status == 0
    assert load_profile(written).liked[0].zotero.local


def test_a_journal_is_found_by_its_name(cli, services, written):
    names = {"Nature Methods": "1548-7091", "Nature Reviews Methods Primers": "2662-8449"}
    found = [
        {"display_name": name, "issn_l": issn, "works_count": 9} for name, issn in names.items()
    ]
    services.on("/openalex/sources", {"results": found[::-1]})
    unsure = cli("init", "--about", "microscopy", "--source", "Nature Method")
    assert (unsure.status, "2662-8449" in unsure.err) == (2, True)
    cli("init", "--about", "microscopy", "--source", "nature methods", "--source", "ICML 2025")
    journal, proceedings = load_profile(written).sources
    assert (journal.journal, proceedings.proceedings) == (("1548-7091",), ("icml2025",))


def test_a_channel_may_be_the_name_of_a_secret(init, written, monkeypatch):
    assert init("--about", "robots", "--channel", "${MAIL_URL}").status == 2
    with MailServer() as mail:
        monkeypatch.setenv("MAIL_URL", mail.url)
        assert init("--about", "robots", "--channel", "${MAIL_URL}").status == 0
    assert (len(mail.messages), load_profile(written).channels["mail"].url) == (1, "${MAIL_URL}")
