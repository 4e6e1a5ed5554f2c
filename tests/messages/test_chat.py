import json
import re

import pytest
from apprise import NotificationManager
from markdown_it import MarkdownIt

from recommender.errors import DeliveryError
from recommender.messages.channels import Destination
from recommender.messages.parts import chat_parts, style_for
from recommender.messages.services import recipients_of
from recommender.settings import Settings
from tests.support.chat import DISCORD_URL, SLACK_URL, TELEGRAM_URL, ChatServer
from tests.support.messages import Html, InboxLinks, hostile_message, message, recommended

LINK = "https://arxiv.org/abs/2601.00001"
TITLE = "Coverage study number 1 of prediction sets"
MARKDOWN = f"**[{TITLE}]({LINK})**"


def utf16(post):
    return len(post.text.encode("utf-16-le")) // 2


def utf8(post):
    return len(post.text.encode())


def request(post):
    return len(post.raw)


# Its URL, the first line of a paper there, its limit, and what the limit counts.
SERVICES = {
    "slack": (SLACK_URL, f"*<{LINK}|{TITLE}>*", 12_000, utf16),
    "slack blocks": (f"{SLACK_URL}?blocks=yes", f"*<{LINK}|{TITLE}>*", 12_000, utf16),
    "discord": (DISCORD_URL, f"**[{TITLE}](<{LINK}>)**", 2000, utf16),
    "discord embeds": (f"{DISCORD_URL}?format=markdown", f"**[{TITLE}](<{LINK}>)**", 2000, utf16),
    "telegram": (TELEGRAM_URL, f'<b><a href="{LINK}">{TITLE}</a></b>', 4096, utf16),
    "matrix": ("matrix://user:token@HOST?mode=matrix", f'<a href="{LINK}">', 65536, request),
    "mattermost": ("mmost://HOST/token", MARKDOWN, 4000, utf16),
    "teams": ("workflows://TLS/workflow/signature?verify=no", MARKDOWN, 21_000, request),
    "feishu": ("feishu://token", MARKDOWN, 20000, request),
    "google chat": ("gchat://space/key/token", f"*<{LINK}|{TITLE}>*", 4000, utf16),
    "wecom": ("wecombot://key", f"{TITLE}\n{LINK}", 2048, utf8),
    "ntfy markdown": ("ntfy://HOST/topic?mode=private&format=markdown", MARKDOWN, 4096, utf8),
    "ntfy": ("ntfy://HOST/topic?mode=private", f"{TITLE}\n{LINK}", 4096, utf8),
    "json": ("json://HOST/hook", f"{TITLE}\n{LINK}", 32768, utf16),
}


@pytest.fixture
def posts(chat, deliver, tls, monkeypatch):
    """Send a message to a service's stand-in, and give what arrived."""
    for scheme in ("feishu", "wecombot", "gchat"):
        monkeypatch.setattr(NotificationManager()[scheme], "notify_url", f"http://{chat.host}/")
    with ChatServer(tls) as secure:

        def send(service, message):
            url = SERVICES[service][0].replace("HOST", chat.host).replace("TLS", secure.host)
            deliver(url, message)
            return chat.posts + secure.posts

        yield send


pytestmark = pytest.mark.filterwarnings("ignore:Unverified HTTPS")


@pytest.mark.parametrize("service", SERVICES)
def test_each_service_gets_its_own_markup(posts, service):
    (post,) = posts(service, message([recommended()], ["bioRxiv is down."], how_to_vote="To vote"))
    assert SERVICES[service][1] in post.text
    for words in ("Score 80", "A gentle", "To vote", "down"):
        assert words in post.text
    assert b"1 new paper" in post.raw.replace(b"&nbsp;", b" ")


@pytest.mark.parametrize("service", SERVICES)
def test_messages_fit_and_every_paper_arrives_once(posts, service):
    *_, limit, size = SERVICES[service]
    words = ["plain ", "深度学习", "<&*_>", "🙂я"]
    papers = [
        recommended(n, title=words[n % 4] * (20 if n % 3 else 900), abstract=words[n % 4] * 900)
        for n in range(24)
    ]
    arrived = posts(service, message(papers, ["Note 深度 " * 900] * 3, links=InboxLinks()))
    assert max(map(size, arrived)) <= limit
    links = re.findall(r"https://arxiv.org/abs/[\d.]+", " ".join(post.text for post in arrived))
    assert links == [paper.paper.url for paper in papers]
    assert [number for number, post in enumerate(arrived) if "Note" in post.text] == [0]


@pytest.mark.parametrize("service", sorted(set(SERVICES) - {"json", "ntfy"}))
def test_no_mention_tag_or_foreign_link_reaches_a_service(posts, service):
    arrived = posts(service, hostile_message())
    everything = json.dumps([post.json for post in arrived], ensure_ascii=False)
    for trick in ("<script", "<!channel", "@everyone", "@here", "<at ", "](javascript", "alert(1)"):
        assert trick not in everything
    assert "everyone" in everything


def test_a_receiver_that_interprets_nothing_gets_the_text_unchanged(posts):
    (post,) = posts("json", hostile_message())
    assert '\n<script>x</script> <!channel> @everyone <at user_id="all">' in post.text


def test_telegram_gets_only_tags_that_it_accepts(posts):
    (post,) = posts("telegram", hostile_message())
    assert Html(post.text).tags == {"a", "b"}


def test_markdown_renders_to_the_papers_own_words(posts):
    title = r"A* and *b* [c] _d_ `e` ~f~ \g &amp; a|b"
    (post,) = posts("mattermost", message([recommended(title=title)]))
    assert title in Html(MarkdownIt().render(post.text)).text


def test_a_pasted_slack_webhook_is_a_channel(chat, deliver):
    deliver(" https://hooks.slack.com/services/T0001/B0001/token0123\n", message([recommended()]))
    assert chat.posts[0].path == "/slack_webhook/T0001/B0001/token0123"


def test_an_address_at_its_default_leaves_the_plugin_alone(monkeypatch):
    monkeypatch.delenv("RECOMMEND_SLACK_WEBHOOK_URL")
    service = recipients_of(SLACK_URL, Settings())[0].service
    assert "webhook_url" not in vars(service)


def test_a_message_is_split_the_same_way_each_time():
    digest = message([recommended(n) for n in range(30)], links=InboxLinks())
    first, second = (Destination(DISCORD_URL, Settings()).parts(digest) for _ in range(2))
    assert first == second
    assert [name for part in first for name in part.paper_ids] == [
        paper.paper.id for paper in digest.papers
    ]


@pytest.mark.parametrize("most", [67, 160, 280, 512])
def test_even_a_text_message_carries_each_paper(most):
    service = recipients_of("wecombot://key", Settings())[0].service
    service.body_maxlen = most
    papers = [recommended(n, title=f"Paper {n} " + "word " * 99) for n in range(3)]
    parts = chat_parts(message(papers, ["Down. " * 99] * 9, links=InboxLinks()), style_for(service))
    assert max(len(part.body.encode()) for part in parts) <= most
    assert parts[0].body.startswith("Down.")
    for number, paper in enumerate(papers):
        (part,) = (part for part in parts if paper.paper.id in part.paper_ids)
        assert f"Paper {number}" in part.body
        assert paper.paper.url in part.body


@pytest.mark.parametrize("service", ["slack", "slack blocks"])
def test_slack_gets_a_block_for_each_paper_and_a_notification_text(posts, service):
    (post,) = posts(service, message([recommended(n) for n in range(1, 11)]))
    assert "attachments" not in post.json
    assert post.json["text"] == f"10 new papers for me: {TITLE}"
    header, *papers = post.json["blocks"]
    assert header["text"]["text"] == "10 new papers for me · 3 Feb"
    for kind in ("abs", "pdf"):
        assert [block["text"]["text"].count(f"arxiv.org/{kind}") for block in papers] == [1] * 10
    assert all(block["expand"] and block["text"]["verbatim"] for block in papers)
    assert post.json["unfurl_links"] is False


def test_many_short_papers_keep_within_slacks_fifty_blocks(posts):
    bare = {"title": "T", "abstract": "", "authors": (), "url": ""}
    arrived = posts("slack", message([recommended(n, **bare) for n in range(120)]))
    assert max(len(post.json["blocks"]) for post in arrived) == 50
    assert sum(post.text.count("*T*") for post in arrived) == 120


def test_teams_gets_a_digest_of_ten_as_one_message(posts):
    assert len(posts("teams", message([recommended(n) for n in range(10)]))) == 1


def test_microsofts_renewed_token_is_used_after_a_restart(chat, deliver, monkeypatch):
    for address in ("personal_auth_url", "graph_url"):
        monkeypatch.setattr(NotificationManager()["o365"], address, f"http://{chat.host}/{address}")
    asked, url = [], "o365://me@outlook.com/ab-cd-ef/first/you@example.org"

    def answer(post):
        asked.extend(re.findall(rb"refresh_token=(\w+)", post.raw))
        return 200, b'{"access_token": "a", "expires_in": 3600, "refresh_token": "renewed"}'

    chat.answer = answer
    for _ in range(2):
        deliver(url, message([recommended()]))
    assert asked == [b"first", b"renewed"]
    assert (Settings().data_dir / "apprise").stat().st_mode & 0o77 == 0


def test_a_wecom_refusal_inside_a_200_is_a_failure(chat, posts):
    chat.reply = b'{"errcode": 93000, "errmsg": "invalid webhook url"}'
    with pytest.raises(DeliveryError, match=r"refused the message.*93000.*invalid webhook url"):
        posts("wecom", message([recommended()]))


def test_a_service_that_is_slow_to_confirm_is_waited_for(chat, posts):
    chat.delay = 4.2  # Apprise gives up after 4 seconds
    assert len(posts("slack", message([recommended()]))) == 1


@pytest.mark.parametrize(
    ("more", "is_personal"),
    [("", True), ("?cc=b@example.org", False), ("/b@example.org?batch=yes", False)],
)
def test_mail_through_a_web_service_is_personal_only_with_one_address(more, is_personal):
    url = f"mailgun://papers@example.org/key/a@example.org{more}"
    assert Destination(url, Settings()).is_personal == is_personal


def test_each_target_of_any_service_is_a_recipient_of_its_own():
    assert len(recipients_of("pover://user@token/phone/tablet", Settings())) == 1  # one request
    assert len(recipients_of("pbul://token/phone/tablet", Settings())) == 2
