"""PMLR and NeurIPS's site, in the shapes of their files and pages."""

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

    def neurips(self, year, papers):
        """The year's page lists one paper, and links to the main track."""
        base, items = f"/neurips/paper_files/paper/{year}", []
        for number, paper in enumerate(papers):
            path = f"{base}/hash/{number:032x}-Abstract-Conference.html"
            items.append(
                f'<li><a title="paper title" href="{path}">{escape(paper.title)}</a>\n'
                f'<span class="paper-authors">{", ".join(paper.authors)}</span></li>'
            )
            self._server.on(path, f'<p class="paper-abstract"><p>{escape(paper.abstract)}</p></p>')
        self._server.on(base, f'<a href="{base}/vol38-main-conference">Main</a>{items[0]}')
        self._server.on(f"{base}/vol38-main-conference", "".join(items[1:]))
