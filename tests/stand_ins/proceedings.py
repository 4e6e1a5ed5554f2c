"""PMLR and the sites of NeurIPS, COLM and CVF, in the shapes of their files and pages."""

from html import escape


class ProceedingsStandIn:
    def __init__(self, server):
        self._server, self._index = server, ""
        self.settings = {f"{name}_url": f"{server.url}/{name}" for name in ("pmlr", "neurips")}
        server.on("/pmlr/proceedings.yaml", lambda _: self._index)

    def pmlr(self, volume, description, papers):
        home = f"https://proceedings.mlr.press/v{volume}"
        self._index += f'\n- volume: {volume}\n  url:  "{home}"\n  description: "{description}"'
        entries = [
            f"@InProceedings{{p{n}, title = {{{p.title}}}, author = {{{p.authors[0]}}},\n"
            f"  pdf = {{{home}/p{n}.pdf}}, url={{{home}/p{n}.html}}, abstract = {{{p.abstract}}}}}"
            for n, p in enumerate(papers)
        ]
        head = f"@Proceedings{{all, title = {{{description}}}, volume = {{{volume}}}}}"
        self._server.on(f"/pmlr/v{volume}/assets/bib/bibliography.bib", "\n".join([head, *entries]))

    def neurips(self, year, papers, site="neurips"):
        """The year's page lists one paper, and links to the main track."""
        base, items = f"/{site}/paper_files/paper/{year}", []
        for number, paper in enumerate(papers):
            path = f"{base}/hash/{number:032x}-Abstract-Conference.html"
            names = escape(escape(", ".join(paper.authors)))
            items.append(
                f'<li><a title="paper title" href="{path}">{escape(paper.title)}</a>\n'
                f'<span class="paper-authors">{names}</span></li>'
            )
            text = paper.abstract.replace(". ", ".</p>\n<p>")
            page = f'<section><p class="paper-abstract"><p>{text}</section><p>Name changes</p>'
            self._server.on(path, page)
        self._server.on(base, f'<a href="{base}/vol38-main-conference">Main</a>{items[0]}')
        self._server.on(f"{base}/vol38-main-conference", "".join(items[1:]))

    def cvf(self, meeting, papers, by_day=False):
        items = []
        for number, paper in enumerate(papers):
            path = f"/cvf/content/{meeting}/html/{number}_paper.html"
            items.append(
                f'<dt class="ptitle"><br><a href="{path}">{escape(paper.title)}</a></dt><dd><form>'
                f'<input type="hidden" name="query_author" value="{escape(paper.authors[0])}"></dd>'
            )
            self._server.on(path, f'<div id="abstract">\n{paper.abstract}</div><div>Related</div>')
        pages = {"all": items}
        if by_day:
            pages = {None: [f'<a href="{meeting}.py?day=2020-06-1{n}">Day</a>' for n in "67"]}
            pages |= {"2020-06-16": items[:1], "2020-06-17": items[1:]}
        self._server.on(
            f"/cvf/{meeting}", lambda request: "".join(pages.get(request.query.get("day"), "Error"))
        )
