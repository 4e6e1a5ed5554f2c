import re

import pytest

from recommender.errors import DeliveryError
from recommender.messages.channels import channels_of, destination, mail_url
from recommender.messages.message import ReplyTo
from recommender.profile import Profile
from recommender.settings import Settings
from tests.support.mail import MailServer
from tests.support.messages import Html, InboxLinks, hostile_message, message, recommended


def test_both_parts_of_a_mail_hold_reasons_and_links(mail, deliver):
    papers = [recommended(1, interest="vision"), recommended(2, interest="bandits")]
    deliver(mail.url, message(papers, ["bioRxiv is down."], links=InboxLinks()))
    (received,) = mail.messages
    page = Html(received.html)
    votes = [InboxLinks().vote("arxiv:2601.00001", name) for name in ("like", "dislike", "save")]
    for link in ("https://arxiv.org/abs/2601.00002", InboxLinks().settings(), *votes):
        assert link in page.links
        assert link in received.text.split()
    for words in ("bandits", "Score 80", "A gentle introduction", "are small", "bioRxiv is down"):
        assert words in page.text
        assert words in received.text
    assert '<div class="card" style="' in received.html
    assert "prefers-color-scheme" in received.html


def test_an_address_in_a_note_is_a_link(mail, deliver):
    link = "https://inbox.example.org/in?a=_b&c=d"
    deliver(mail.url, message([], [f"Open {link}. Not javascript:x"], kind="notice"))
    assert Html(mail.messages[0].html).links == [link]


def test_markup_stays_text_in_a_mail(mail, deliver):
    deliver(mail.url, hostile_message())
    page = Html(mail.messages[0].html)
    assert not page.tags & {"script", "at"}
    assert page.links == [
        "https://example.org/a)%7C%3Cb%3E@here",
        "https://arxiv.org/pdf/2601.00002",
    ]
    assert "<script>x</script> <!channel> @everyone" in page.text
    assert "<script>x</script> <!channel> @everyone" in mail.messages[0].text


@pytest.mark.parametrize(
    "title",
    ["a\r\nBcc: x@example.org", "ü\u2028\x85Bcc: x@example.org", "=?utf-8?q?=0D=0ABcc:_x?="],
)
def test_a_title_cannot_add_a_header(mail, deliver, title):
    deliver(mail.url, message([recommended(title=title)]))
    (received,) = mail.messages
    assert received.recipients == ["reader@example.org"]
    assert "Bcc" not in received.message
    assert received.subject.isprintable()
    assert "Bcc" in received.subject


@pytest.mark.parametrize("word", ["word ", "深度学习", "<&>"])
def test_a_huge_digest_is_never_clipped_and_loses_no_paper(mail, deliver, word):
    huge = {"title": word * 500, "abstract": word * 20_000, "authors": (word * 9,) * 3000}
    papers = [recommended(n, **huge) for n in range(100)]
    deliver(mail.url, message(papers, [word * 5000] * 30, links=InboxLinks()))
    assert max(len(received.raw) for received in mail.messages) < 102_000
    links = [link for one in mail.messages for link in dict.fromkeys(Html(one.html).links)]
    assert [link for link in links if "/abs/" in link] == [paper.paper.url for paper in papers]
    assert mail.messages[1].subject.endswith(f"(2/{len(mail.messages)})")


def test_a_digest_of_forty_is_one_whole_mail_that_opens_with_its_titles(mail, deliver):
    papers = [recommended(n, abstract=f"Sentence {n} " + "long " * 45) for n in range(1, 41)]
    deliver(mail.url, message(papers, reply_to=ReplyTo("me@example.org", "t" * 16)))
    (received,) = mail.messages
    for text in (received.text, Html(received.html).text):
        assert text.count("Ben Sample") == text.count("Sentence ") == 40
        assert text.index("number 40 of") < text.index("Sentence 1 ")
    assert "\n40. Coverage study number 40" in received.text


def test_each_mail_of_a_longer_digest_says_which_papers_it_holds(mail, deliver):
    deliver(mail.url, message([recommended(n) for n in range(150)], links=InboxLinks()))
    spans = [re.match(r"(\d+)–(\d+) of 150 new papers", one.subject) for one in mail.messages]
    for received, span in zip(mail.messages, spans, strict=True):
        assert received.text.count("Ben Sample") == int(span[2]) - int(span[1]) + 1
        assert f"<h1>{span[0]}</h1>" in received.html
    assert (spans[0][1], spans[-1][2]) == ("1", "150")


def test_a_url_may_ask_for_plain_text(mail, deliver):
    deliver(f"{mail.url}&format=text", message([recommended()]))
    assert mail.messages[0].message.get_content_type() == "text/plain"
    assert "https://arxiv.org/abs/2601.00001" in mail.messages[0].text


@pytest.mark.parametrize("member", ["ada@example.org", "o'sample+papers@example.org"])
def test_a_members_mail_goes_to_that_member_alone(mail, monkeypatch, member):
    profile = Profile(name="ada", email=member)
    assert list(channels_of(profile)) == ["email"]
    monkeypatch.setenv("RECOMMEND_SMTP_URL", f"{mail.url}&cc=c@example.org&bcc=d@example.org")
    place = destination(profile, "email", Settings())
    place.send(place.parts(message([recommended()]))[0])
    assert [received.recipients for received in mail.messages] == [[member]]


def test_a_members_mail_needs_the_shared_url_to_be_a_mail_server(chat, monkeypatch):
    profile = Profile(name="ada", email="ada@example.org")
    with pytest.raises(DeliveryError, match="RECOMMEND_SMTP_URL is not set"):
        destination(profile, "email", Settings())
    monkeypatch.setenv("RECOMMEND_SMTP_URL", chat.json_url)
    with pytest.raises(DeliveryError, match="not an e-mail service"):
        destination(profile, "email", Settings())


@pytest.mark.parametrize("password", ["p@ss:w/o?r#d&=+", "100%41 %2F", " abcd efgh ", "a\\'\"${X}"])
def test_any_password_survives_in_a_mail_url(deliver, password):
    user, reader = "ada+lab@example.org", "ben+papers@example.org"
    with MailServer(login=(user, password)) as server:
        deliver(mail_url("127.0.0.1", server.port, user, password, "", reader), message())
    assert server.messages[0].recipients == [reader]
    assert user in server.messages[0].message["From"]


def test_a_local_relay_needs_no_login(mail, deliver):
    deliver(mail_url("127.0.0.1", mail.port, "", "", "a@example.org", "b@example.org"), message())
    assert mail.messages[0].recipients == ["b@example.org"]


@pytest.mark.parametrize(("port", "option"), [(465, "ssl_context"), (587, "tls_context")])
def test_the_port_chooses_the_encryption(deliver, tls, port, option):
    url = mail_url("127.0.0.1", port, "ada@example.org", "password", "", "b@example.org")
    options = {option: tls, "require_starttls": port == 587}
    with MailServer(login=("ada@example.org", "password"), **options) as server:
        url = url.replace(f":{port}/", f":{server.port}/")
        with pytest.raises(DeliveryError, match="certificate is not trusted"):
            deliver(url, message())
        deliver(f"{url}&verify=no", message())
    assert len(server.messages) == 1


def test_a_password_never_leaves_the_machine_unencrypted():
    assert "mode=starttls" in mail_url("smtp.example.org", 25, "a", "b", "a@example.org", "")


@pytest.mark.parametrize("space", ["\xa0", "%C2%A0", "\u202f", "\xa0%20"])
def test_an_app_password_may_be_pasted_with_no_break_spaces(deliver, space):
    password = space.join(["abcd", "efgh", "ijkl", "mnop"])
    with MailServer(login=("ada", "abcdefghijklmnop")) as server:
        deliver(f"mailto://ada:{password}@127.0.0.1:{server.port}?from=a@example.org", message())
    assert len(server.messages) == 1


def test_a_password_that_smtp_cannot_carry_is_explained(deliver):
    with MailServer(login=("ada", "x")) as server, pytest.raises(DeliveryError, match="only ASCII"):
        deliver(f"mailto://ada:größe@127.0.0.1:{server.port}?from=a@example.org", message())


def test_each_recipient_gets_one_copy_and_the_refused_one_is_named(mail, deliver):
    mail.unknown = {"b@example.org"}
    url = mail.url_for("b@example.org,a@example.org,c@example.org") + "&cc=d@example.org"
    with pytest.raises(DeliveryError, match=r"to b@example.org failed: .*550 5.1.1 No such user"):
        deliver(url, message())
    assert sorted(one.recipients for one in mail.messages) == [[f"{n}@example.org"] for n in "acd"]


def test_a_server_that_is_slow_to_confirm_is_waited_for(mail, deliver):
    mail.delay = 16  # Apprise gives up after 15 seconds
    deliver(mail.url, message())
    assert len(mail.messages) == 1


def test_a_mail_has_no_overlong_line_and_keeps_its_subject(mail, deliver):
    deliver(mail.url, message([recommended(title="深度学习 é " * 30)]))
    assert max(map(len, mail.messages[0].raw.splitlines())) <= 998
    assert mail.messages[0].raw.isascii()
    assert mail.messages[0].subject.startswith("1 new paper: 深度学习 é 深度学习")


def test_both_parts_of_a_mail_link_the_pdf_and_the_code(mail, deliver):
    deliver(mail.url, message([recommended(code_url="https://github.com/lab/sets")]))
    (received,) = mail.messages
    links = ["https://arxiv.org/pdf/2601.00001", "https://github.com/lab/sets"]
    assert Html(received.html).links[1:] == links
    assert [f"PDF: {links[0]}", f"Code: {links[1]}"] == [
        line for line in received.text.splitlines() if line.startswith(("PDF", "Code"))
    ]
