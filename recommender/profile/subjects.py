"""What arXiv, bioRxiv and medRxiv divide their papers into."""

_ARXIV = {
    "astro-ph": "CO EP GA HE IM SR",
    "cond-mat": "dis-nn mes-hall mtrl-sci other quant-gas soft stat-mech str-el supr-con",
    "cs": "AI AR CC CE CG CL CR CV CY DB DC DL DM DS ET FL GL GR GT HC IR IT LG LO MA MM MS NA "
    "NE NI OH OS PF PL RO SC SD SE SI SY",
    "econ": "EM GN TH",
    "eess": "AS IV SP SY",
    "gr-qc": "",
    "hep-ex": "",
    "hep-lat": "",
    "hep-ph": "",
    "hep-th": "",
    "math": "AC AG AP AT CA CO CT CV DG DS FA GM GN GR GT HO IT KT LO MG MP NA NT OA OC PR QA RA "
    "RT SG SP ST",
    "math-ph": "",
    "nlin": "AO CD CG PS SI",
    "nucl-ex": "",
    "nucl-th": "",
    "physics": "acc-ph ao-ph app-ph atm-clus atom-ph bio-ph chem-ph class-ph comp-ph data-an "
    "ed-ph flu-dyn gen-ph geo-ph hist-ph ins-det med-ph optics plasm-ph pop-ph soc-ph space-ph",
    "q-bio": "BM CB GN MN NC OT PE QM SC TO",
    "q-fin": "CP EC GN MF PM PR RM ST TR",
    "quant-ph": "",
    "stat": "AP CO ME ML OT TH",
}
ARXIV = (
    *_ARXIV,
    *(f"{archive}.{part}" for archive, parts in _ARXIV.items() for part in parts.split()),
)

# The openings of arXiv's names for its larger categories, which libraries keep as keywords.
_ARXIV_NAMES = {
    "cs.AI": "artificial intelligence",
    "cs.CL": "computation and language|natural language processing",
    "cs.CR": "cryptography and security",
    "cs.CV": "computer vision",
    "cs.DB": "databases",
    "cs.DC": "distributed, parallel",
    "cs.DS": "data structures and algorithms",
    "cs.GR": "graphics",
    "cs.HC": "human-computer interaction",
    "cs.IR": "information retrieval",
    "cs.IT": "information theory",
    "cs.LG": "machine learning",
    "cs.NE": "neural and evolutionary computing",
    "cs.NI": "networking and internet",
    "cs.PL": "programming languages",
    "cs.RO": "robotics",
    "cs.SE": "software engineering",
    "econ.EM": "econometrics",
    "eess.AS": "audio and speech processing",
    "eess.IV": "image and video processing",
    "eess.SP": "signal processing",
    "eess.SY": "systems and control",
    "math.CO": "combinatorics",
    "math.NA": "numerical analysis",
    "math.OC": "optimization and control",
    "math.PR": "probability",
    "math.ST": "statistics theory",
    "q-bio.NC": "neurons and cognition",
    "stat.ME": "statistics - methodology",
    "stat.ML": "statistics - machine learning",
    "astro-ph": "astrophysics",
    "cond-mat": "condensed matter",
    "gr-qc": "general relativity",
    "hep-ex": "high energy physics - experiment",
    "hep-ph": "high energy physics - phenomenology",
    "hep-th": "high energy physics - theory",
    "quant-ph": "quantum physics",
}


def arxiv_category_named(keyword: str) -> str | None:
    """From `cs.CV`, `Robotics (cs.RO)`, or Zotero's `Computer Science - Computer Vision and…`."""
    code = keyword.rpartition("(")[2].strip(" )")
    if code in ARXIV and not code.isalpha():  # "physics" is a word as well
        return code
    for text in (keyword.lower(), keyword.lower().partition(" - ")[2]):
        for category, names in _ARXIV_NAMES.items():
            if text.startswith(tuple(names.split("|"))):
                return category
    return None


_BIORXIV = (
    "animal behavior and cognition, biochemistry, bioengineering, bioinformatics, biophysics, "
    "cancer biology, cell biology, clinical trials, developmental biology, ecology, epidemiology, "
    "evolutionary biology, genetics, genomics, immunology, microbiology, molecular biology, "
    "neuroscience, paleontology, pathology, pharmacology and toxicology, physiology, "
    "plant biology, scientific communication and education, synthetic biology, systems biology, "
    "zoology"
)
BIORXIV = tuple(_BIORXIV.split(", "))

_MEDRXIV = (
    "addiction medicine, allergy and immunology, anesthesia, cardiovascular medicine, "
    "dentistry and oral medicine, dermatology, emergency medicine, endocrinology, epidemiology, "
    "forensic medicine, gastroenterology, genetic and genomic medicine, geriatric medicine, "
    "health economics, health informatics, health policy, health systems and quality improvement, "
    "hematology, hiv aids, infectious diseases, intensive care and critical care medicine, "
    "medical education, medical ethics, nephrology, neurology, nursing, nutrition, "
    "obstetrics and gynecology, occupational and environmental health, oncology, ophthalmology, "
    "orthopedics, otolaryngology, pain medicine, palliative medicine, pathology, pediatrics, "
    "pharmacology and therapeutics, primary care research, psychiatry and clinical psychology, "
    "public and global health, radiology and imaging, "
    "rehabilitation medicine and physical therapy, respiratory medicine, rheumatology, "
    "sexual and reproductive health, sports medicine, surgery, toxicology, transplantation, urology"
)
MEDRXIV = tuple(_MEDRXIV.split(", "))
