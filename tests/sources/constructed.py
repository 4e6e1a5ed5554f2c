"""Replies constructed after the services' documentation, and a check on recorded ones."""

import html
import re

ABSTRACT = " ".join(["A real abstract has many words."] * 12)


def work(doi, abstract="", created="2026-09-23", **more):
    return {
        "DOI": doi,
        "type": "journal-article",
        "title": [f"Title of {doi}"],
        "author": [{"given": "Ann", "family": "Example"}],
        "created": {"date-time": f"{created}T09:00:00Z"},
        **({"abstract": f"<jats:p>{abstract}</jats:p>"} if abstract else {}),
        **more,
    }


def crossref_one(work):
    return {"status": "ok", "message-type": "work", "message": work}


def crossref_list(*works, **more):
    message = {"items": list(works), "total-results": len(works), **more}
    return {"status": "ok", "message-type": "work-list", "message": message}


def europepmc(*results):
    return {"hitCount": len(results), "resultList": {"result": list(results)}}


def openalex_work(doi, abstract):
    index = {}
    for place, word in enumerate(abstract.split()):
        index.setdefault(word, []).append(place)
    return {"doi": f"https://doi.org/{doi}", "title": "A title", "abstract_inverted_index": index}


def assert_same_words(read, written):
    """Each long plain word of the record was read, and no markup or boilerplate with it."""
    plain = re.sub(
        r"<p>[^<]*Published online.*?</p>|(?s:^.*?Abstract: )", "", html.unescape(written)
    )
    plain = re.sub(r"(?s)O_FIG.*?C_FIG|</?[a-z][^<>]*>", "~", plain)
    words = {word for word in plain.split() if re.fullmatch(r"[A-Za-z]{4,}[,.]?", word)}
    assert {word.rstrip(",.") for word in words} <= set(re.findall("[A-Za-z]+", read))
    assert bool(read) == bool(plain.strip())
    assert not re.search(r"</|jats:|&\w+;|Announce Type|Published online|C_LI", read)
