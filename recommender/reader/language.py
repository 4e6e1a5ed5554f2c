"""Whether a sentence needs the multilingual model."""

import re
import unicodedata
from functools import lru_cache

from recommender.messages.wording import shorten
from recommender.reader.readers import Reader
from recommender.store import fulltext
from recommender.workspace import Workspace

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_MODELS = "sentence-transformers/all-"
LANGUAGES = (
    "ar bg ca cs da de el en es et fa fi fr gu he hi hr hu hy id it ja ka ko lt lv mk mn mr my nl "
    "no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"
)
"""Those that the model reads. Given more to choose from, the detector takes jargon for Latin."""
ODDS = 20
"""How much likelier than English another language must be."""


def model_for(workspace: Workspace, sentence: str) -> str:
    """What a new profile with this sentence should name under `model:`, if anything."""
    is_english_model = (workspace.model or "").startswith(ENGLISH_MODELS)
    return MULTILINGUAL if is_english_model and _is_foreign(workspace, sentence) else ""


def language_warnings(workspace: Workspace, reader: Reader, *sentences: str) -> list[str]:
    """Warn if the model cannot read one of these sentences, or else one of the profile's."""
    if may_translate(workspace):
        return []
    for sentence in sentences or _sentences(reader):
        if _is_foreign(workspace, sentence):
            cause = "the model reads only English" if workspace.model else "no model is set"
            return [
                f"“{shorten(sentence, 40)}” does not look like English, and {cause}, so it will "
                f"find few English papers. Write it in English, or add `model: {MULTILINGUAL}` "
                f"to {reader.profile.path or 'the profile'}."
            ]
    return []


def needs_every_vector(workspace: Workspace, reader: Reader) -> bool:
    """Whether a sentence is in another language, and so shares no word with a shortlist."""
    return may_translate(workspace) and any(
        _has_unknown_words(workspace, sentence) for sentence in _sentences(reader)
    )


def may_translate(workspace: Workspace) -> bool:
    return workspace.model is not None and not workspace.model.startswith(ENGLISH_MODELS)


def _sentences(reader: Reader) -> list[str]:
    return [reader.profile.about, *(one.about for one in reader.profile.interests.values())]


def _has_unknown_words(workspace: Workspace, sentence: str) -> bool:
    """Whether a quarter of its words or more are in no stored paper, or in another script."""
    words = fulltext.words(sentence[:500])[:12]
    with workspace.store.read() as db:
        known = sum(word.isascii() and bool(fulltext.matching(db, [[word]], 1)) for word in words)
    return bool(words) and known <= 0.75 * len(words)


def _is_foreign(workspace: Workspace, sentence: str) -> bool:
    # An accent alone makes no language: "Erdős–Rényi graphs" is English.
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", sentence[:500]))
    # The detector takes a second to load, which the stored papers' own words can spare.
    return _has_unknown_words(workspace, sentence) and _odds_against_english(bare) > ODDS


@lru_cache(maxsize=4096)
def _odds_against_english(sentence: str) -> float:
    """How much likelier another language is. The detector takes 100 MB, so it is not kept."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    detector = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    detector.set_languages(LANGUAGES.split())
    chances: dict[str, float] = dict(detector.rank(unicodedata.normalize("NFC", sentence)))
    return max(chances.values()) / max(chances["en"], 1e-9)
