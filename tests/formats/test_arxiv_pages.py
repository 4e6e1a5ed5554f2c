import io

import pytest
from PIL import Image

from recommender.errors import FormatError
from recommender.formats.replies import arxiv_pages
from tests.stand_ins.arxiv_pages import page, picture

SITE = "https://arxiv.org/html/"


@pytest.mark.parametrize(
    "src",
    [
        "https://other.example/2606.10001v1/a.png",
        "//other.example/a.png",
        "2606.10002v1/a.png",
        "2606.10001v1/../../login.png",
        "2606.10001v1/%2e%2e/a.png",
        "2606.10001v1/a.svg",
        "http://[/a.png",
    ],
)
def test_only_a_raster_image_under_the_papers_own_path_is_taken(src):
    read = arxiv_pages.read(page("2606.10001", src=src).encode(), f"{SITE}2606.10001")
    assert (read.image_url, read.caption) == ("", "")


def test_an_unknown_markup_is_an_error():
    with pytest.raises(FormatError, match="markup"):
        arxiv_pages.read(b"<html><main>New</main></html>", SITE)


def test_a_thumbnail_is_small_and_a_huge_or_broken_image_gives_none():
    assert Image.open(io.BytesIO(arxiv_pages.thumbnail(picture()))).size == (480, 270)
    Image.new("1", (8000, 8000)).save(huge := io.BytesIO(), "PNG")
    for data in (huge.getvalue(), picture()[:200], b"<svg/>", b""):
        assert arxiv_pages.thumbnail(data) == b""


def test_real_pages_give_their_references_and_first_figure(shared):
    folder = shared / "samples/arxiv-html"
    whole = arxiv_pages.read((folder / "2507.21856v1-whole.html").read_bytes(), f"{SITE}2507.21856")
    assert whole.references and whole.image_url.startswith(f"{SITE}2507.21856v1/")
    today = next(folder.glob("excerpt-oxide-*-figure.html")).read_bytes()
    read = arxiv_pages.read(today, f"{SITE}2507.00150")
    assert read.image_url == f"{SITE}2507.00150v1/plot_vesc_rest_600.png"
    assert read.caption.startswith(r"Figure 6: $v_{\rm esc}$ as a function of $R$")
    assert read.is_creative_commons
