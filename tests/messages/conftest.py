import shutil
import ssl
import subprocess

import pytest
from apprise import URLBase

from recommender.messages.channels import Destination
from recommender.settings import Settings
from tests.support.chat import ChatServer
from tests.support.mail import MailServer


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    """Apprise waits a second or more between two messages to one service."""
    monkeypatch.setattr(URLBase, "throttle", lambda *_, **__: None)


@pytest.fixture
def chat():
    with ChatServer() as server:
        yield server


@pytest.fixture
def mail():
    with MailServer() as server:
        yield server


@pytest.fixture
def deliver(chat):
    def send(url, message):
        destination = Destination(url, Settings(**chat.settings))
        destination.is_personal = True
        parts = destination.parts(message)
        for part in parts:
            destination.send(part)
        return parts

    return send


@pytest.fixture(scope="session")
def tls(tmp_path_factory):
    """A server's side of TLS, with a certificate that nobody trusts."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is absent")
    file = tmp_path_factory.mktemp("tls") / "server.pem"
    command = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=localhost"
    subprocess.run([*command.split(), "-keyout", file, "-out", file], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return context
