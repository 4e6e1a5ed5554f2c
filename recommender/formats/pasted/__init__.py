"""Text as people paste or type it: abstracts, titles, and lists of identifiers or links.

`paragraphs` undoes line wrapping, `pieces` tells what each paragraph is, `headings` finds the
titles that name no paper, and `assembly` decides which pieces make one paper.
"""

import re

from recommender.formats.ledger import Ledger
from recommender.formats.pasted.assembly import assemble
from recommender.formats.pasted.paragraphs import paragraphs
from recommender.formats.pasted.pieces import pieces
from recommender.formats.reading import Reading

_ONLY_PMIDS = re.compile(r"[\s,;]*(?:\d{5,8}(?:[\s,;]+|\Z))++")


def read(text: str, name: str) -> Reading:
    ledger = Ledger(name, "text")
    if _ONLY_PMIDS.fullmatch(text):
        ledger.warn(1, "the file holds only numbers, which are taken as PubMed ids.")
        text = re.sub(r"\d+", r"pmid:\g<0>", text)
    assemble(pieces(paragraphs(text)), ledger)
    return ledger.close()
