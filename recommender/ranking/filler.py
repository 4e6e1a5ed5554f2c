"""Words that say nothing of a paper's subject, beyond scikit-learn's English stop words.

A large background discounts them anyway. A small one, or one in another language, cannot.
"""

_OF_ABSTRACTS = """
    achieve achieved achieving additionally address approach based compared conclusion
    demonstrate demonstrated does enable enabling existing extensive finding furthermore given
    introduce introduced just leverage leveraging like method new novel outperform outperforming
    paper particular particularly present presented propose proposed provide provided recent
    recently result showed showing shown significant significantly specifically study suggest use
    used using various work
"""
_OF_PROFILES = "especially interested"
_GERMAN = """
    als auch auf aus bei das dass dem der des die diese dieser durch ein eine einem einen einer
    eines für ist mit nach nicht oder sich sie sind über und von werden wie wir wird wurde wurden
    zu zum zur
"""
_ROMANCE = (
    "avec cette dans del du el en est et la las le les los nous para por pour que sur una une"
)

FILLER = frozenset(f"{_OF_ABSTRACTS} {_OF_PROFILES} {_GERMAN} {_ROMANCE}".split())
