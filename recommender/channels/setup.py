"""Writing a channel's URL from the answers that a person can give."""

from urllib.parse import quote, urlencode

_LOCAL = ("localhost", "127.0.0.1", "::1", "[::1]")


def mail_url(host: str, port: int, user: str, password: str, sender: str, recipient: str) -> str:
    """Port 465 is SSL and 587 STARTTLS; on any port, a password leaves the machine encrypted.

    Without a user there is no login, as on a local relay.
    """
    host, user = host.strip(), user.strip()
    if port == 465:
        mode = "ssl"
    elif port == 587 or (user and host not in _LOCAL):
        mode = "starttls"
    else:
        mode = ""
    login = f"{quote(user, safe='')}:{quote(password, safe='')}@" if user else ""
    # Naming the server stops Apprise from guessing another from the domain.
    options = {"smtp": host.strip("[]"), "mode": mode, "from": sender or user, "to": recipient}
    given = {name: value.strip() for name, value in options.items() if value}
    address = f"[{host}]" if ":" in host and "[" not in host else host
    query = urlencode(given, quote_via=quote, safe="@")
    return f"{'mailtos' if mode else 'mailto'}://{login}{address}:{port}/?{query}"
