"""What `recommend demo` ranks: sixty well-known arXiv papers on six topics, and a profile.

The titles, authors and ids are real. The texts are model-written summaries, not the authors'
abstracts. Each ends in "[Summary]", by which the store knows to replace it with the real one.
"""

from pathlib import Path

PAPERS = Path(__file__).with_name("papers.jsonl")
PROFILE = Path(__file__).with_name("profile.yaml")
VOTE = "arxiv:1707.06347"
"""The paper that the demo likes. It is on reinforcement learning, which the profile lacks."""
