"""arXiv's HTML pages and their images. Like arXiv, it refuses a client that is too quick."""

import io
from datetime import timedelta
from html import escape

from PIL import Image

from tests.support.http import Answer


def picture(size=(1600, 900)):
    Image.new("RGBA", size, (200, 30, 30, 128)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def page(name, references=(), licence="arXiv.org perpetual non-exclusive license", src=None):
    entries = "".join(
        f'<li class="ltx_bibitem"><span class="ltx_tag_bibitem">[1]</span>'
        f'<span class="ltx_bibblock">{escape(text)}</span></li>'
        for text in references
    )
    return f"""<a id="license-tr">License: {licence}</a><article class="ltx_document">
        <figure class="ltx_figure"><object data="{name}v1/a.svg"></object></figure>
        <figure class="ltx_figure"><img class="ltx_graphics" src="{src or f"{name}v1/plot.png"}">
        <figcaption>Figure 2: &lt;b&gt;Width&lt;/b&gt; of {name} by
        <math alttext="n"><mi>n</mi><annotation>n</annotation></math>.</figcaption></figure>
        <ul>{entries}</ul></article>"""


class PagesStandIn:
    """`pages` holds what differs from a page with a figure and no references; `None` is a 404."""

    def __init__(self, server, clock):
        self.settings = {"arxiv_html_url": f"{server.url}/html"}
        self.pages, self.asked, self.refused = {}, [], False
        self._clock, self._last, self._picture = clock, None, picture()
        server.on("/html/", self._answer)

    def _answer(self, request):
        self.asked.append(name := request.path.removeprefix("/html/"))
        last, self._last = self._last, self._clock()
        self.refused |= bool(last) and self._last - last < timedelta(seconds=15)
        if self.refused:
            return Answer("Access denied", 403)
        found = self._picture if name.endswith(".png") else self.pages.get(name, page(name))
        return Answer("No HTML for this paper", 404) if found is None else found
