"""One request and its redirects, within a deadline and a size."""

import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from http.cookiejar import DefaultCookiePolicy
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from requests.cookies import RequestsCookieJar

from recommender.sources.http import failures
from recommender.sources.http.reply import Reply

LARGEST_REPLY = 64 * 2**20  # after decompression; a full OAI-PMH page is about a tenth of it
_MOST_REDIRECTS = 8
_LOOPBACK = "localhost,127.0.0.1,::1"
_HEADERS = {
    "User-Agent": "paper-recommender/1.0 (self-hosted reader of abstracts)",
    "Accept": "application/atom+xml, application/rss+xml, application/json, "
    "application/xml;q=0.9, */*;q=0.8",
}


class Session(requests.Session):
    def __init__(self) -> None:
        super().__init__()
        self.headers.update(_HEADERS)
        # A cookie that one reader's private feed earned must not serve another reader.
        self.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))

    def get_redirect_target(self, resp: requests.Response) -> None:
        """requests would read a redirect's body without limit, and pass API keys along."""

    def exchange(self, url: str, name: str, headers: Mapping[str, str], seconds: float) -> Reply:
        # Socket timeouts start afresh with every byte and do not cover DNS, hence the thread.
        outcome: Future[Reply] = Future()
        deadline = time.monotonic() + seconds

        def work() -> None:
            try:
                outcome.set_result(self._follow(url, name, headers, deadline))
            except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
                outcome.set_exception(failures.no_reply(name, error))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=work, name="http", daemon=True).start()
        try:
            return outcome.result(timeout=seconds)
        except TimeoutError:
            raise failures.too_slow(name) from None

    def _follow(self, url: str, name: str, headers: Mapping[str, str], deadline: float) -> Reply:
        cookies = RequestsCookieJar()
        for _ in range(_MOST_REDIRECTS):
            with self.get(
                url,
                headers=dict(headers),
                cookies=cookies,
                proxies={"no_proxy": _LOOPBACK} if _is_loopback(url) else None,
                timeout=max(deadline - time.monotonic(), 0.001),
                allow_redirects=False,
                stream=True,
            ) as response:
                if not response.is_redirect:
                    return _read(response, name, deadline)
            for cookie in response.cookies:
                cookies.set_cookie(cookie)
            target = urljoin(url, response.headers["Location"])
            if _same_server(url, target):
                target = _with_login_of(url, target)
            else:
                headers = {}
            url = target
        return Reply(name, response.status_code, response.headers, b"")


def _read(response: requests.Response, name: str, deadline: float) -> Reply:
    body = bytearray()
    cut_short = False
    try:
        while chunk := response.raw.read1(2**16, decode_content=True):
            body += chunk
            if len(body) > LARGEST_REPLY:
                raise failures.too_large(name, LARGEST_REPLY)
            if time.monotonic() > deadline:
                raise failures.too_slow(name)
    except urllib3.exceptions.ProtocolError:
        cut_short = True
    return Reply(name, response.status_code, response.headers, bytes(body), cut_short)


def _is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in _LOOPBACK.split(",")


def _same_server(url: str, target: str) -> bool:
    old, new = urlsplit(url), urlsplit(target)
    return (old.hostname, old.port) == (new.hostname, new.port) and (
        new.scheme in (old.scheme, "https")
    )


def _with_login_of(url: str, target: str) -> str:
    return urlsplit(target)._replace(netloc=urlsplit(url).netloc).geturl()
