"""arXiv's HTML version of a paper: its references, its first figure and its licence."""

import io
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import unquote, urljoin

from recommender.errors import FormatError
from recommender.formats.replies.fields import reference_list
from recommender.text import tidy

if TYPE_CHECKING:
    from bs4 import Tag

THUMBNAIL = 480, 320
MOST_PIXELS = 40_000_000


@dataclass(frozen=True, slots=True)
class Page:
    references: tuple[str, ...]
    image_url: str
    caption: str
    is_creative_commons: bool


def read(data: bytes, url: str) -> Page:
    """Read a paper's page. `url` is where it was, without a version."""
    from bs4 import BeautifulSoup

    page = BeautifulSoup(data, "html.parser", from_encoding="utf-8")
    if not (article := page.select_one("article.ltx_document")):
        raise FormatError("arXiv's page of a paper is not in the markup that this version reads.")
    base, licence = page.select_one("base[href]"), page.select_one("#license-tr")
    start = urljoin(url, str(base["href"])) if base else url
    image_url, caption = _first_figure(article, start, url)
    return Page(
        references=reference_list(map(_entry, article.select("li.ltx_bibitem"))),
        image_url=image_url,
        caption=caption[:600],
        is_creative_commons=bool(licence and re.search(r"\bCC(?:0| BY| Zero)", licence.text)),
    )


def _entry(item: "Tag") -> str:
    """A reference as text: a sentence for each block, so that the title has one, then links."""
    blocks = item.select(".ltx_bibblock:not(.ltx_bib_cited)")
    links = (str(link["href"]) for block in blocks for link in block.select("a[href^=http]"))
    others = (link for link in links if "#" not in link)  # those lead back into the page
    return ". ".join(_text(block).rstrip(".") for block in blocks) + " ".join((".", *others))


def _first_figure(article: "Tag", start: str, url: str) -> tuple[str, str]:
    """The first raster image, since mail programs show no SVG. Authors control its address."""
    own = re.compile(rf"(?i){re.escape(url)}(?:v\d+)?/(?!.*(?:\.\.|\\))[^?#]+\.(?:png|jpe?g|gif)")
    for figure in article.select("figure.ltx_figure"):
        for image in figure.select("img.ltx_graphics[src]:not(.ltx_missing_image)"):
            source = str(image["src"])
            if "[" not in source and own.fullmatch(unquote(address := urljoin(start, source))):
                # The captions of panels come first, and the whole figure's last.
                return address, "".join(map(_text, figure.select("figcaption")[-1:]))
    return "", ""


def _text(element: "Tag") -> str:
    for formula in element.select("math"):  # it holds its content twice
        formula.replace_with(f"${formula.get('alttext', '')}$")
    return tidy(element.get_text())


def thumbnail(data: bytes) -> bytes:
    """A small JPEG of the image, on white. It is empty if the image is unreadable or huge."""
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF"))
        if image.width * image.height > MOST_PIXELS:
            return b""
        small = image.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return b""
    small.thumbnail(THUMBNAIL)
    white, file = Image.new("RGBA", small.size, "white"), io.BytesIO()
    Image.alpha_composite(white, small).convert("RGB").save(file, "JPEG", quality=75)
    return file.getvalue()
