import io
import logging
import traceback

import pytest

from recommender.errors import DeliveryError
from recommender.messages import services
from recommender.messages.channels import mail_url
from tests.support.chat import DISCORD_URL, SLACK_BOT_URL, SLACK_URL, TELEGRAM_URL
from tests.support.mail import MailServer
from tests.support.messages import message, recommended


@pytest.fixture
def failure(deliver, caplog, monkeypatch):
    """The error's words. Every secret in these tests holds "Secret", and none may show."""
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.ERROR, "mail.log")
    # Our log hangs on the root logger. That of caplog also hears loggers that do not propagate.
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(log := io.StringIO())])

    def send(url):
        with pytest.raises(DeliveryError) as caught:
            deliver(url, message([recommended()]))
        told = "".join(traceback.format_exception(caught.value)) + log.getvalue()
        assert "secret" not in told.lower().replace("secrets.", "")
        return str(caught.value)

    return send


@pytest.mark.parametrize("url", [SLACK_URL, SLACK_BOT_URL, DISCORD_URL, TELEGRAM_URL])
@pytest.mark.parametrize(("status", "remedy"), [(404, "revoked"), (503, "try again later")])
def test_a_refusal_names_the_status_and_a_remedy(chat, failure, url, status, remedy):
    chat.status, chat.reply = status, f"no hook at {url}".encode()
    words = failure(url)
    assert f"HTTP {status}" in words
    assert "no hook at" in words
    assert remedy in words


def test_a_refusal_inside_a_200_is_a_failure(chat, failure):
    chat.reply = b'{"ok": false, "error": "not_in_channel"}'
    assert "not_in_channel" in failure(SLACK_BOT_URL)


def test_an_optional_channel_does_not_hide_a_failure(chat, failure):
    chat.status = 500
    assert "HTTP 500" in failure(f"{chat.json_url}/pathSecret?optional=yes")


@pytest.mark.parametrize(
    "url",
    [
        "json://user:passSecret@127.0.0.1:9/pathSecret",
        "mailto://user:passSecret@127.0.0.1:9?from=a@example.org",
    ],
)
def test_a_closed_port_is_named(failure, url):
    assert "connection refused" in failure(url)


def test_a_refused_login_suggests_an_app_password(failure):
    with MailServer(login=("a@example.org", "right")) as server:
        words = failure(mail_url("127.0.0.1", server.port, "a@example.org", "wrongSecret", "", ""))
    assert "login was refused (535" in words
    assert "app password" in words


def test_microsofts_end_of_passwords_is_not_blamed_on_the_password(mail, failure):
    mail.refusal = "550 5.7.30 Basic authentication is not supported for Client Submission."
    words = failure(mail.url)
    assert "o365://" in words and "Check the login" not in words


def test_a_refused_mail_quotes_the_server(mail, failure):
    mail.refusal = "452 Mailbox full"
    assert "452 Mailbox full" in failure(mail.url)


@pytest.mark.parametrize("mode", ["ssl", "starttls"])
def test_the_wrong_encryption_names_the_right_ones(mail, failure, mode):
    assert "465 needs mode=ssl" in failure(f"{mail.url}&mode={mode}")


def test_a_service_that_hangs_is_given_up(chat, failure, monkeypatch):
    monkeypatch.setattr(services, "SEND_SECONDS", 0.05)
    chat.answering.clear()
    assert "timed out" in failure(f"{chat.json_url}?rto=600")


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("nosuch://tokenSecret", "no service"),
        ("tokenSecret", "no service"),
        ("https://127.0.0.1:9/tokenSecret", "jsons://"),
        ("slack://tokenSecret", "hooks.slack.com"),
        ("tgram://tokenSecret", "BOT_TOKEN"),
        ("mailto://127.0.0.1:9?pass=passSecret", "from="),
        ("mailto://127.0.0.1:9?from=a@example.org&to=nobody", "to="),
    ],
)
def test_an_unusable_url_is_explained_without_being_quoted(failure, url, words):
    assert words in failure(url)
