"""What `recommend demo` ranks: sixty well-known arXiv papers on six topics, and a profile.

The titles and ids are real. The texts are model-written summaries, not the authors' abstracts,
so they must never be stored as those.
"""

from pathlib import Path

PAPERS = Path(__file__).with_name("papers.jsonl")
PROFILE = Path(__file__).with_name("profile.yaml")
