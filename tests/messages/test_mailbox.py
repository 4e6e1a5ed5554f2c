"""Which mailbox is read, and what a real IMAP server is asked."""

from datetime import UTC, date, datetime

import pytest

from recommender.errors import MailboxError
from recommender.messages.mailbox import mailbox_of
from recommender.profile import Profile
from recommender.settings import load_settings
from tests.support.imap import account, dovecot, letter  # noqa: F401


def mailbox(replies, **keys):
    return mailbox_of(Profile(name="me", replies=replies, **keys), load_settings())


@pytest.mark.parametrize(
    ("url", "host", "user"),
    [
        ("mailtos://me:abcd%20efgh@gmail.com", "imap.gmail.com", "me@gmail.com"),
        ("mailtos://me:abcdefgh@163.com", "imap.163.com", "me@163.com"),
        (
            "mailtos://me%40icloud.com:abcdefgh@icloud.com?smtp=smtp.mail.me.com&from=me@icloud.com",
            "imap.mail.me.com",
            "me",
        ),
    ],
)
def test_a_known_provider_needs_no_second_password(url, host, user):
    found = mailbox(True, channels={"mail": url})
    assert (found.host, found.user, found.password) == (host, user, "abcdefgh")
    assert mailbox(None, channels={"mail": url}) is None


@pytest.mark.parametrize(
    ("replies", "said"),
    [
        (True, "needs a mail channel at Gmail"),
        ("${NOT_SET}", "NOT_SET is not set"),
        ("imap://me:hunter22@mail.example.org", "unencrypted"),
        ("imaps://me:hunter22/x@mail.example.org", "percent-encode"),
        ("imaps://mail.example.org", "USER:PASSWORD"),
    ],
)
def test_a_mailbox_that_cannot_be_used_is_refused_with_the_remedy(replies, said):
    with pytest.raises(MailboxError, match=said) as refusal:
        mailbox(replies)
    assert "hunter22" not in str(refusal.value)


def test_a_profile_may_refuse_the_operators_mailbox(monkeypatch):
    monkeypatch.setenv("RECOMMEND_IMAP_URL", "imaps://lab:hunter22@mail.example.org")
    assert mailbox(None).user == "lab"
    assert mailbox(False) is None


def test_the_servers_certificate_is_checked(account, monkeypatch):  # noqa: F811
    with pytest.raises(MailboxError, match="SSL_CERT_FILE"):
        mailbox(account.tls_url).check()
    monkeypatch.setenv("SSL_CERT_FILE", str(account.server.certificate))
    mailbox(account.tls_url).check()


def test_only_wanted_mail_is_opened_and_each_is_seen_once(account):  # noqa: F811
    def put(subject, **where):
        mail = letter("a@example.org", account.address, subject, datetime.now(UTC))
        mail.set_content(f"The text of {subject}")
        account.put(mail, **where)

    def is_wanted(headers):
        assert not headers.get_content()
        return "wanted" in headers["Subject"]

    def read(position, since=None):
        batches = list(mailbox(account.url).read(position, since, is_wanted))
        texts = [mail.message.get_content().strip() for mails, _ in batches for mail in mails]
        return list(filter(None, texts)), batches[-1][1]

    put("wanted, but old")
    texts, position = read({})
    assert texts == []
    put("private")
    put("wanted")
    put("wanted, and sent", folder="Gesendet")
    put("wanted, but a draft", flags=[r"\Draft"])
    texts, position = read(position)
    assert texts == ["The text of wanted", "The text of wanted, and sent"]
    assert read(position) == ([], position)
    account.renumber()
    texts, _ = read(position, date(2020, 1, 1))
    assert sorted(texts) == ["The text of wanted", "The text of wanted, but old"]
    assert not any(rb"\Seen" in flags for flags in account.flags().values())
