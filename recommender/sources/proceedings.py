"""A conference's proceedings, which are waited for until they are published."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from recommender import formats
from recommender.errors import SourceError
from recommender.files import decode
from recommender.formats.reading import Reading
from recommender.formats.replies import proceedings
from recommender.paper import Paper
from recommender.settings import Settings
from recommender.sources.http import Http
from recommender.sources.reply import BadReply, tolerating
from recommender.sources.source import Batch, Position, Stored, broke_off, losses
from recommender.store.tables import PROCEEDINGS

ANTHOLOGY_VENUES = (
    *("aacl", "acl", "cl", "coling", "conll", "eacl", "emnlp", "findings", "ijcnlp", "inlg"),
    *("lrec", "naacl", "semeval", "sigdial", "tacl", "wmt"),
)
CVF_VENUES = ("accv", "cvpr", "iccv", "wacv")
READ_AGAIN = timedelta(days=30)  # late papers are rare, and a volume is several megabytes
_SECONDS = 120


class ProceedingsPosition(Position):
    read_on: date | None = None
    """Empty until the volume is published."""


class Proceedings:
    private = False
    host = "Proceedings"
    interval = timedelta(hours=6)

    def __init__(self, name: str) -> None:
        """The name is a venue and a year, or `pmlr` and a volume's number."""
        self._venue = name.rstrip("0123456789")
        self._number = int(name.removeprefix(self._venue))
        self.key = PROCEEDINGS + name
        self.label = f"{self._venue.upper().replace('NEURIPS', 'NeurIPS')} {self._number}"

    @property
    def unpublished(self) -> str:
        notice = f"The proceedings of {self.label} are not published yet."
        if self._venue not in ("iclr", "icml", "neurips"):
            return notice
        venue = f"{self.label.split()[0]}.cc/{self._number}/Conference"
        return (
            f"{notice} Meanwhile, open https://api2.openreview.net/notes?content.venueid={venue}"
            "&limit=1000&offset=0 in a browser, save a file for each thousand, and give --from "
            "their folder."
        )

    def fetch(self, http: Http, stored: Stored, now: datetime) -> Iterator[Batch]:
        position, today = ProceedingsPosition.model_validate(stored), now.astimezone(UTC).date()
        if position.read_on and today - READ_AGAIN < position.read_on <= today:
            return
        reading = Reading()
        with tolerating(404):
            reading = self._read(http.within(_SECONDS))
        if reading.truncated:
            raise broke_off(self.label)
        year = self._number if self._venue != "pmlr" else None
        papers = [
            replace(paper, venue=self.label, year=paper.year or year, kind="conference", date=None)
            for paper in reading.papers
            if not paper.title.startswith(("Proceedings of ", "Preface", "Front Matter"))
        ]
        position.read_on = today if papers else position.read_on
        yield Batch(papers, position, losses(self.label, reading))

    def _read(self, http: Http) -> Reading:
        settings, venue = http.settings, self._venue
        if venue in ANTHOLOGY_VENUES:
            url = f"{settings.acl_url}/{self._number}.{venue}.xml"
            return http.get(url, "The ACL Anthology").read(proceedings.read_anthology)
        if venue in CVF_VENUES:
            return Reading(self._at_cvf(http, f"{settings.cvf_url}/{venue.upper()}{self._number}"))
        if site := _sites(settings).get(venue):
            return Reading(self._listed(http, f"{site}/paper_files/paper/{self._number}"))
        if not (volume := self._number if venue == "pmlr" else self._volume(http)):
            return Reading()
        url = f"{settings.pmlr_url}/v{volume}/assets/bib/bibliography.bib"
        return http.get(url, "PMLR").read(formats.read)

    def _volume(self, http: Http) -> int | None:
        try:
            index = http.get(f"{http.settings.pmlr_url}/proceedings.yaml", "PMLR").read(decode)
        except BadReply as error:  # its 404 must not pass for a volume that is still to come
            raise SourceError(str(error), error.retry_after) from None
        if not (volumes := proceedings.pmlr_volumes(index)):
            raise SourceError("PMLR sent no list of its volumes. Try again later.")
        # A workshop's description names its conference too.
        whole = rf"(?i)(?:Proceedings of )?{self._venue} (\d{{4}})(?: Proceedings)?"
        years = {int(m[1]): n for n, said in volumes.items() if (m := re.fullmatch(whole, said))}
        if not years or min(years) > self._number:
            raise SourceError(
                f"{self.label} is not among the proceedings of PMLR, the ACL Anthology, NeurIPS, "
                "ICLR, COLM or CVF. Give a volume of PMLR by its number, as in pmlr267, or save "
                "the publisher's BibTeX or CSV and name that file."
            )
        return years.get(self._number)

    def _listed(self, http: Http, url: str) -> list[Paper]:
        """The papers on a year's page, and on the pages of the tracks that it links to."""
        page = http.get(url, self.label).read(decode)
        tracks = dict.fromkeys(re.findall(rf"""/{self._number}(/vol[\w-]+)["']""", page))
        pages = [page, *(http.get(url + track, self.label).read(decode) for track in tracks)]
        if not (papers := [p for one in pages for p in proceedings.listed_papers(one, url)]):
            raise SourceError(f"The page of {self.label} lists no papers. {self.unpublished}")
        return papers

    def _at_cvf(self, http: Http, url: str) -> list[Paper]:
        """The papers of a CVF meeting, from the page for all days or else from each day's."""

        def listed(day: str) -> list[Paper]:
            return proceedings.cvf_papers(http.get(url, self.label, {"day": day}).read(decode), url)

        if papers := listed("all"):
            return papers
        page = http.get(url, self.label).read(decode)
        days = dict.fromkeys(re.findall(r"\?day=(\d[\d-]+)", page))
        if papers := proceedings.cvf_papers(page, url) or [p for day in days for p in listed(day)]:
            return papers
        raise SourceError(f"The page of {self.label} lists no papers. {self.unpublished}")


def has_page(paper: Paper, settings: Settings) -> bool:
    """Whether it is from a site whose lists leave the abstracts out."""
    sites = (f"{site}/paper_files/" for site in _sites(settings).values())
    return paper.url.startswith((*sites, f"{settings.cvf_url}/content"))


def with_abstract(http: Http, paper: Paper) -> Paper:
    page = http.get(paper.url, f"The site of {paper.venue}").read(decode)
    return replace(paper, abstract=proceedings.abstract_on(page))


def _sites(settings: Settings) -> dict[str, str]:
    return {"neurips": settings.neurips_url, "iclr": settings.iclr_url, "colm": settings.colm_url}
