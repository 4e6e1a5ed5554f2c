"""Machine-written summaries of the papers in a message. No message waits long for them."""

from collections.abc import Sequence
from dataclasses import replace

from daemon.cycle import Cycle, Member
from recommender.errors import SourceError
from recommender.paper import Paper
from recommender.profile.summaries import Summaries
from recommender.sources.summaries import Declined, author, summarise
from recommender.store import papers
from recommender.store.caches import SUMMARIES
from recommender.store.outbox import Pick

PATIENCE = 100.0
"""Seconds for all the summaries of one cycle, since each message waits for those before it."""


def with_summaries(cycle: Cycle, member: Member, picks: Sequence[Pick]) -> Sequence[Pick]:
    """Add a summary to each pick. The endpoint sees only what a public source gave."""
    if not (endpoint := member.profile.summaries):
        return picks
    with cycle.workspace.store.read() as db:
        public = papers.public_versions(db, [key for key, pick in picks if not pick.draft])
        hashes = {key: papers.text_hash(paper) for key, paper in public.items()}
        written = SUMMARIES.get(db, author(endpoint), hashes.values())
    for key, _ in picks:
        if key in public and hashes[key] not in written:
            written[hashes[key]] = _ask(cycle, member, endpoint, public[key])
    texts = {key: written[text_hash].decode() for key, text_hash in hashes.items()}
    return [(key, replace(pick, summary=texts.get(key, ""))) for key, pick in picks]


def _ask(cycle: Cycle, member: Member, endpoint: Summaries, paper: Paper) -> bytes:
    workspace, failed = cycle.workspace, cycle.summary_errors
    left, start = PATIENCE - sum(cycle.summary_seconds), workspace.clock()
    if left <= 0 or endpoint in failed:
        cause = failed.get(endpoint, "There was no time for more. A smaller model is faster.")
        cycle.complain(f"{member.name}: summaries are missing. {cause}")
        return b""
    cycle.beat()
    summary = b""
    try:
        summary = summarise(workspace.http.within(left), endpoint, paper).encode()
        cause = "" if summary else "The endpoint wrote none for some papers."
    except Declined as error:
        cause = str(error)
    except SourceError as error:
        cause = failed[endpoint] = str(error)
    cycle.summary_seconds.append((workspace.clock() - start).total_seconds())
    if cause:
        cycle.complain(f"{member.name}: summaries are missing. {cause}")
    else:
        with workspace.store.write() as db:
            SUMMARIES.put(db, author(endpoint), {papers.text_hash(paper): summary})
    return summary
