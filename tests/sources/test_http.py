import gzip
import itertools
import time
from datetime import timedelta
from email.utils import format_datetime

import pytest

from recommender.errors import SourceError
from recommender.settings import Settings
from recommender.sources import Http
from recommender.sources.rate_limits import RateLimiter, Service
from tests.conftest import CLOSED_PORT
from tests.support.http import Answer, Raw, Server


def failure(http, url, name="The service", **options):
    with pytest.raises(SourceError) as caught:
        http.get(url, name, **options)
    return caught.value


def test_requests_say_who_asks_and_what_is_accepted(http, server):
    server.on("/", "hello")
    assert http.get(server.url, "It").body == b"hello"
    headers = server.requests[0].headers
    assert headers["User-Agent"].startswith("paper-recommender/")
    assert "application/atom+xml" in headers["Accept"]


@pytest.mark.parametrize("fault", [*(Answer(status=s) for s in (406, 429, 500, 503)), Raw()])
def test_a_passing_fault_is_retried_but_not_for_ever(http, server, fault):
    server.on("/passing", fault, fault, "ok")
    server.on("/lasting", fault)
    assert http.get(f"{server.url}/passing", "It").body == b"ok"
    failure(http, f"{server.url}/lasting")
    assert len(server.asked("/lasting")) == 3


def test_a_short_retry_after_is_slept(http, server, clock):
    server.on("/", Answer(status=429, headers={"Retry-After": 7}), "ok")
    assert http.get(server.url, "It").body == b"ok"
    assert clock.slept == [7]


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_keeps_that_service_untouched(http, server, clock, as_date):
    wait = timedelta(hours=5)
    header = format_datetime(clock() + wait, usegmt=True) if as_date else wait.seconds
    server.on("/", Answer(status=429, headers={"Retry-After": header}), "ok")
    assert failure(http, server.url, Service.OPENALEX).retry_after == wait
    clock.advance(hours=2)
    error = failure(http, server.url, Service.OPENALEX)
    assert (error.retry_after, len(server.requests)) == (timedelta(hours=3), 1)
    assert "3 hours" in str(error)
    assert http.get(server.url, Service.CROSSREF).body == b"ok"
    clock.advance(hours=3)
    assert http.get(server.url, Service.OPENALEX).body == b"ok"
    assert clock.slept == []


@pytest.mark.parametrize("header", ["soon", "-5", "9" * 400, "Thu, 01 Jan 1970 00:00:00 GMT"])
def test_a_senseless_retry_after_never_silences_a_service_for_good(http, server, clock, header):
    server.on("/", Answer(status=503, headers={"Retry-After": header}))
    failure(http, server.url)
    server.on("/", "ok")
    clock.advance(days=1)
    assert http.get(server.url, "It").body == b"ok"


def test_a_person_who_waits_hears_of_a_throttle_at_once(hasty, server, clock):
    server.on("/", Answer(status=429, headers={"Retry-After": 5}))
    assert failure(hasty, server.url).retry_after == timedelta(seconds=5)
    assert (clock.slept, len(server.requests)) == ([], 1)


def test_arxivs_three_hosts_share_one_pace_and_stand_ins_have_none(clock):
    limiter = RateLimiter(clock)
    names = ("arxiv_feed_url", "arxiv_oai_url", "arxiv_api_url", "crossref_url")
    assert [limiter.take_turn(Settings.model_fields[n].default) for n in names] == [0, 3, 6, 0]
    assert [limiter.take_turn(CLOSED_PORT) for _ in range(2)] == [0, 0]
    clock.advance(seconds=8)
    assert limiter.take_turn(Settings.model_fields["arxiv_api_url"].default) == 1


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\n\r\n", b"HTTP/1.0 200 OK\r\nX-Slow: "])
def test_a_slow_drip_of_body_or_headers_meets_the_deadline(http, server, opening):
    drip = (time.sleep(0.02) or b"x" for _ in range(150))
    server.on("/", Raw(itertools.chain([opening], drip)))
    assert "took too long" in str(failure(http.within(0.2), server.url))


def test_the_size_limit_counts_decompressed_bytes(http, server, monkeypatch):
    monkeypatch.setattr("recommender.sources.session.LARGEST_REPLY", 2**20)
    packed = {"Content-Encoding": "gzip"}
    server.on("/small", Answer(gzip.compress(bytes(2**19)), headers=packed))
    server.on("/large", Answer(gzip.compress(bytes(2**23)), headers=packed))
    assert http.get(f"{server.url}/small", "It").body == bytes(2**19)
    assert "more than 1 MB" in str(failure(http, f"{server.url}/large"))


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (Answer(status=400), "rejected the request"),
        (Answer(status=403), "refused access"),
        (Answer(status=404), "was not found"),
        (Answer(status=429), "is limiting requests"),
        (Answer(status=502), "a fault of its own"),
        (Answer(status=302, headers={"Location": "/again"}), "redirects without end"),
        (Answer(status=302, headers={"Location": "file:///feed.xml"}), "malformed"),
        (Answer("half", headers={"Content-Length": 100}), "broke off"),
        (Answer("not gzip", headers={"Content-Encoding": "gzip"}), "damaged"),
        (Raw(), "closed the connection"),
    ],
)
def test_each_failure_has_its_own_sentence_and_no_secret(hasty, server, answer, said):
    server.on("/", answer)
    url = server.url.replace("//", "//reader:hunter2@") + "/hunter2?token=hunter2"
    message = str(failure(hasty, url))
    assert message.startswith("The service ")
    assert said in message
    assert "hunter2" not in message


def test_failures_before_any_reply_are_told_apart(hasty, server):
    assert "no connection" in str(failure(hasty, CLOSED_PORT))
    assert "malformed" in str(failure(hasty, "http://[127.0.0.1/feed"))
    assert "hunter2" not in str(failure(hasty, server.url, headers={"Key": "hunter2\n"}))


def test_credentials_follow_a_redirect_only_on_the_same_server(http, server):
    with Server() as other:
        other.on("/", "ok")
        server.on("/first", Answer(status=301, headers={"Location": f"{server.url}/second"}))
        server.on("/second", Answer(status=302, headers={"Location": other.url}))
        url = server.url.replace("//", "//reader:hunter2@") + "/first"
        assert http.get(url, "It", headers={"Zotero-API-Key": "hunter2"}).body == b"ok"
    for name in ("Authorization", "Zotero-API-Key"):
        assert name in server.requests[1].headers
        assert name not in other.requests[0].headers


def test_a_cookie_lasts_through_its_redirects_and_no_longer(http, server):
    server.on("/gate", Answer(status=302, headers={"Location": "/feed", "Set-Cookie": "a=b"}))
    server.on("/feed", lambda request: request.headers.get("Cookie", "none"))
    assert http.get(f"{server.url}/gate", "It").body == b"a=b"
    assert http.get(f"{server.url}/feed", "It").body == b"none"


def test_a_proxy_is_not_used_for_this_machine(http, server, monkeypatch):
    monkeypatch.setenv("http_proxy", CLOSED_PORT)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    server.on("/", "ok")
    assert http.get(server.url, "It").body == b"ok"


def test_nothing_is_asked_while_offline(server):
    assert "offline" in str(failure(Http(Settings(offline=True)), server.url))
    assert server.requests == []


def test_a_post_carries_its_json_through_retries_and_is_not_redirected(http, server):
    server.on("/items", Answer(status=503), "saved")
    server.on("/moved", Answer(status=302, headers={"Location": "/items"}))
    assert http.post(f"{server.url}/items", "It", [{"title": "é"}]).body == b"saved"
    assert [(one.method, one.json()) for one in server.requests] == [("POST", [{"title": "é"}])] * 2
    with pytest.raises(SourceError, match="302"):
        http.post(f"{server.url}/moved", "It", [])


def test_a_throttle_that_was_noted_by_a_clock_far_ahead_ends_with_it(http, server, clock):
    server.on("/", Answer(status=429, headers={"Retry-After": 600}), "ok")
    clock.advance(days=400)
    failure(http, server.url)
    clock.advance(days=-400)
    assert http.get(server.url, "It").body == b"ok"
