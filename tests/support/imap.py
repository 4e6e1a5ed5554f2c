"""A real Dovecot on loopback, and answers to a digest as common mail programs write them."""

import getpass
import html
import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid
from grp import getgrgid
from pathlib import Path
from pwd import getpwnam
from urllib.parse import quote

import pytest
from imapclient import IMAPClient

from tests.stand_ins.ports import reserve_port
from tests.support.daemon import wait_until

PASSWORD = "app/pass word"
CONFIGURATION = """
base_dir = {folder}/run
state_dir = {folder}/run
log_path = {folder}/log
listen = 127.0.0.1
protocols = imap
ssl_cert = <{folder}/cert.pem
ssl_key = <{folder}/key.pem
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
auth_failure_delay = 0
mail_fsync = never
imap_capability = +X-GM-EXT-1
mail_location = maildir:{folder}/mail/%u
passdb {{
  driver = static
  args = password={{PLAIN.HEX}}{password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail/%u
}}
namespace inbox {{
  inbox = yes
  mailbox Alle {{
    special_use = \\All
  }}
  mailbox Gesendet {{
    auto = create
    special_use = \\Sent
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  service_count = 0
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


class Dovecot:
    """`PASSWORD` opens a mailbox for any user name. A folder Alle makes it like one at Gmail."""

    def __init__(self, folder: Path):
        self.folder, self.port, self.tls_port = folder, reserve_port(), reserve_port()
        self.certificate = folder / "cert.pem"

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@pytest.fixture(scope="session")
def dovecot():
    if not (program := shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("no Dovecot: install dovecot-imapd, as .ci/run does")
    user = getpwnam("nobody" if os.getuid() == 0 else getpass.getuser())  # it refuses root
    with tempfile.TemporaryDirectory() as name:  # short: a socket's path has a limit
        server = Dovecot(folder := Path(name))
        os.chown(folder, user.pw_uid, user.pw_gid)
        request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem"
        names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run([*request.split(), *names], cwd=folder, check=True, capture_output=True)
        owner = {"user": user.pw_name, "group": getgrgid(user.pw_gid).gr_name}
        text = CONFIGURATION.format(**vars(server), **owner, password=PASSWORD.encode().hex())
        (folder / "dovecot.conf").write_text(text)
        with subprocess.Popen([program, "-F", "-c", folder / "dovecot.conf"]) as process:
            try:
                wait_until(lambda: server.is_up() or process.poll() is not None)
                assert process.poll() is None
                yield server
            finally:
                process.terminate()


class Account:
    def __init__(self, server: Dovecot):
        self.server, self.address = server, f"{uuid.uuid4().hex[:8]}@example.org"
        login = f"{quote(self.address)}:{quote(PASSWORD, safe='')}"
        self.url = f"imap://{login}@127.0.0.1:{server.port}"
        self.tls_url = f"imaps://{login}@127.0.0.1:{server.tls_port}"

    @contextmanager
    def opened(self):
        with IMAPClient("127.0.0.1", self.server.port, ssl=False) as imap:
            imap.login(self.address, PASSWORD)
            yield imap

    def put(self, *mails, folder="INBOX", flags=()):
        with self.opened() as imap:
            for mail in mails:
                raw = mail if isinstance(mail, bytes) else mail.as_bytes(policy=policy.SMTP)
                imap.append(folder, raw, flags)

    def flags(self):
        with self.opened() as imap:
            imap.select_folder("INBOX", readonly=True)
            return imap.get_flags(imap.search())

    def renumber(self):
        """As after a move to another server: a new UIDVALIDITY, and new UIDs."""
        with self.opened() as imap:
            before = imap.folder_status("INBOX")[b"UIDVALIDITY"]
        for file in (self.server.folder / "mail" / self.address).glob("dovecot[.-][iu]*"):
            if "uidvalidity" not in file.name:
                file.unlink()
        with self.opened() as imap:
            assert imap.select_folder("INBOX", readonly=True)[b"UIDVALIDITY"] != before


@pytest.fixture
def account(dovecot):
    return Account(dovecot)


def letter(sender, to, subject, when):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = f"A Reader <{sender}>", to, subject
    mail["Date"], mail["Message-ID"] = format_datetime(when), make_msgid(domain="example.org")
    return mail


def _gmail(lines, digest):
    head = "On Wed, 10 Jun 2026 at 09:00, paper-recommender <papers@example.org>\nwrote:"
    quoted = "".join(f"> {line}\n" for line in digest.text.splitlines())
    return (
        "Re: ",
        "\n".join(lines) + f"\n\n{head}\n\n{quoted}",
        f'<div dir="auto">{"<div dir=auto>".join(map(html.escape, lines))}</div><br>'
        f'<div class="gmail_quote"><div class="gmail_attr">{html.escape(head)}<br></div>'
        f'<blockquote class="gmail_quote">{digest.html}</blockquote></div>',
    )


def _outlook(lines, digest):
    head = f"From: papers@example.org\nSent: Wednesday, June 10, 2026\nSubject: {digest.subject}"
    paragraphs = "".join(
        f"<p class=MsoNormal><span\nlang=EN-US>{html.escape(line).replace(' ', chr(10), 1)}"
        "<o:p></o:p></span></p>"
        for line in lines
    )
    return (
        "RE: ",
        "\n\n".join(lines) + f"\n{'_' * 32}\n{head}\n\n{digest.text}",
        "<html><head><!--[if gte mso 9]><xml><o:shapedefaults/></xml><![endif]-->"
        f"<style>p.MsoNormal {{margin:0cm}}</style></head><body>{paragraphs}"
        '<p class=MsoNormal><o:p>&nbsp;</o:p></p><hr><div id="divRplyFwdMsg">'
        f"{html.escape(head).replace(chr(10), '<br>')}</div>{digest.html}</body></html>",
    )


def _apple(lines, digest):
    head = "On 10 Jun 2026, at 09:00, papers@example.org wrote:"
    quoted = "".join(f"> {line}\n" for line in (head, "\ufeff", *digest.text.splitlines()))
    return (
        "Re: ",
        "\n".join(lines) + f"\n\nSent from my iPhone\n\n{quoted}",
        f'<html><body dir="auto">\ufeff{"<br>".join(map(html.escape, lines))}'
        '<br id="lineBreakAtBeginningOfSignature"><div dir="ltr">Sent from my iPhone</div>'
        f'<blockquote type="cite">{head}</blockquote>'
        f'<blockquote type="cite">{digest.html}</blockquote></body></html>',
    )


def _qq(lines, digest):
    head = f"{'-' * 18}&nbsp;原始邮件&nbsp;{'-' * 18}"
    lines = [line.replace(" ", "&nbsp;").replace(",", "，") for line in lines]
    return (
        "回复：",
        "\n".join(lines) + f"\n\n\n{head}\n发件人: papers@example.org\n\n{digest.text}",
        "".join(f"<div>{line}</div>" for line in lines)
        + f"<div><br></div><div>{head}</div><div><b>发件人:</b> papers</div>{digest.html}",
    )


PROGRAMS = {"gmail": _gmail, "outlook": _outlook, "apple": _apple, "qq": _qq}


def answer(digest, words, when, program="gmail", form="both", sender=None):
    """A reply with `words` above the quoted digest, as `text`, `html` or `both`."""
    prefix, text, page = PROGRAMS[program](words.splitlines(), digest)
    to = digest.message["Reply-To"] or digest.message["From"]
    mail = letter(sender or digest.recipients[0], to, prefix + digest.subject, when)
    options = {"charset": "gb18030", "cte": "base64"} if program == "qq" else {}
    if form == "html":
        mail.set_content(page, subtype="html", **options)
    else:
        mail.set_content(text, **options)
    if form == "both":
        mail.add_alternative(page, subtype="html", **options)
    return mail
