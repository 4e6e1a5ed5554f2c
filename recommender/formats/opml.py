"""OPML, the list of feeds that a feed reader exports."""

import re
from pathlib import Path

from recommender.errors import FormatError
from recommender.files import explained
from recommender.formats import markup

MOST_FEEDS = 500
LARGEST = 2**21  # bytes
_AGAIN = "Export the feeds again from your feed reader."


def read_file(path: Path) -> list[str]:
    with (
        explained(FormatError, f"{path} cannot be read", "Check the path."),
        path.open("rb") as file,
    ):
        return read(file.read(LARGEST + 1), str(path))


def read(data: bytes, name: str) -> list[str]:
    """The address of each feed, in whichever folder it is."""
    too_large = f"{name} is over the limit of {MOST_FEEDS} feeds or 2 MB. Export fewer feeds."
    if len(data) > LARGEST:
        raise FormatError(too_large)
    document = markup.split(data, name, "(?!)")
    if document.root.lower() != "opml":
        raise FormatError(f"{name} is not OPML. {_AGAIN}")
    try:
        root = markup.element(document.head.replace("\N{NO-BREAK SPACE}", " "))
    except ValueError as error:
        cause = f"{error}, counted from <opml>"
        raise FormatError(f"{name} is damaged or incomplete: {cause}. {_AGAIN}") from None
    addresses = list(dict.fromkeys(filter(None, (_address(one.attrib) for one in root.iter()))))
    if wrong := [one for one in addresses if not re.match(r"(?i)https?://[^/]", one)]:
        raise FormatError(f"{name}: “{wrong[0][:40]}” is no web address. Correct or remove it.")
    if not addresses:
        raise FormatError(f"{name} lists no feeds. {_AGAIN}")
    if len(addresses) > MOST_FEEDS:
        raise FormatError(too_large)
    return addresses


def _address(outline: dict[str, str]) -> str:
    given = {key.lower(): value.strip() for key, value in outline.items()}
    is_feed = given.get("type", "").lower() in ("rss", "atom")
    address = given.get("xmlurl") or (given.get("url", "") if is_feed else "")
    address = re.sub(r"(?i)^feed:(//)?", lambda match: "http://" if match[1] else "", address)
    # The file may come from anyone, so `${NAME}` must not be replaced by a secret.
    return address.replace("${", "%24%7B").replace(" ", "%20")
