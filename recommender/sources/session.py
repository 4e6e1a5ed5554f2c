"""One exchange with a server, through requests: redirects, limits, and what a failure means."""

import ipaddress
import socket
import time
from contextlib import suppress
from http.cookiejar import DefaultCookiePolicy
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from requests.cookies import RequestsCookieJar

from recommender.background import in_background
from recommender.errors import SourceError, causes_of
from recommender.settings import LOOPBACK
from recommender.sources.http import Request, is_loopback
from recommender.sources.reply import Dropped, Reply, TooSlow, malformed

LARGEST_REPLY = 64 * 2**20  # after decompression; a full OAI-PMH page is about a tenth of it
_MOST_REDIRECTS = 8
_HEADERS = {
    "User-Agent": "paper-recommender/1.2 (self-hosted reader of abstracts)",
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
        """Keep requests from redirecting: it would read any body, and pass API keys along."""

    def exchange(self, request: Request, seconds: float) -> Reply:
        # Socket timeouts start afresh with every byte and do not cover DNS, hence the thread.
        deadline = time.monotonic() + seconds
        try:
            return in_background(lambda: self._follow(request, deadline)).result(seconds)
        except TimeoutError:
            raise TooSlow(request.name) from None
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            raise no_reply(request.name, error) from None

    def _follow(self, request: Request, deadline: float) -> Reply:
        url, name, headers = request.url, request.name, request.headers
        cookies = RequestsCookieJar()
        for _ in range(_MOST_REDIRECTS):
            if request.public_only and not _is_public(url):
                raise SourceError(
                    f"{name} is on a private network. Only a profile's file can name such a feed."
                )
            with self.request(
                request.method,
                url,
                json=request.json,
                headers=dict(headers),
                cookies=cookies,
                proxies={"no_proxy": ",".join(LOOPBACK)} if is_loopback(url) else None,
                timeout=max(deadline - time.monotonic(), 0.001),
                allow_redirects=False,
                stream=True,
            ) as response:
                if not response.is_redirect or request.method != "GET":
                    return _read(response, name, deadline, request.largest or LARGEST_REPLY)
            for cookie in response.cookies:
                cookies.set_cookie(cookie)
            target = urljoin(url, response.headers["Location"])
            if _same_server(url, target):  # the login in the address goes along
                target = urlsplit(target)._replace(netloc=urlsplit(url).netloc).geturl()
            else:
                headers = {}
            url = target
        return Reply(name, response.status_code, response.headers, b"")


def _read(response: requests.Response, name: str, deadline: float, largest: int) -> Reply:
    body = bytearray()
    cut_short = False
    try:
        while chunk := response.raw.read1(2**16, decode_content=True):
            body += chunk
            if len(body) > largest:
                raise SourceError(
                    f"{name} sent more than {largest // 2**20} MB, which is the limit for one "
                    "reply. Check that the address is that of a feed or a list of papers."
                )
            if time.monotonic() > deadline:
                raise TooSlow(name)
    except urllib3.exceptions.ProtocolError:
        cut_short = True
    return Reply(name, response.status_code, response.headers, bytes(body), cut_short)


def _is_public(url: str) -> bool:
    with suppress(socket.gaierror):  # behind a proxy, only the proxy knows the name
        found = socket.getaddrinfo(urlsplit(url).hostname, None)
        return all(ipaddress.ip_address(address[0]).is_global for *_, address in found)
    return True


def _same_server(url: str, target: str) -> bool:
    old, new = urlsplit(url), urlsplit(target)
    return (old.hostname, old.port) == (new.hostname, new.port) and (
        new.scheme in (old.scheme, "https")
    )


def no_reply(name: str, error: Exception) -> SourceError:
    """The failure behind an exception of requests or urllib3."""
    if isinstance(error, requests.exceptions.SSLError):
        return SourceError(
            f"{name} has a certificate or TLS set-up that cannot be trusted. Check this machine's "
            "clock; behind a company proxy, set REQUESTS_CA_BUNDLE to its certificate."
        )
    if isinstance(error, requests.exceptions.ProxyError):
        return SourceError(f"{name} cannot be reached through the proxy. Check HTTPS_PROXY.")
    if isinstance(error, requests.Timeout | urllib3.exceptions.ReadTimeoutError):
        return TooSlow(name)
    if isinstance(error, urllib3.exceptions.DecodeError):
        return SourceError(f"{name} sent compressed data that is damaged. Try again later.")
    if isinstance(error, ValueError):
        return malformed(name)
    if any(isinstance(one, socket.gaierror) for one in causes_of(error)):
        return SourceError(
            f"{name} cannot be reached: its host name is unknown. "
            "Check the address and this machine's network."
        )
    if any(isinstance(one, urllib3.exceptions.NewConnectionError) for one in causes_of(error)):
        return SourceError(
            f"{name} cannot be reached: no connection could be made. "
            "Check the address and this machine's network, or try again later."
        )
    return Dropped(f"{name} closed the connection without an answer. Try again later.")
