"""A conference list gets one best-of message, and is then kept out of the digests."""

from datetime import timedelta

from daemon import health, schedule
from daemon.compose import pools
from daemon.compose.builder import MessageBuilder, Outgoing
from daemon.cycle import RETRY, is_lab_member
from recommender.ingest.sources import SourceState
from recommender.messages.wording import count
from recommender.paper import StoredPaper
from recommender.recommend.pipeline import with_best_abstracts
from recommender.store import listings
from recommender.store.listings import Window

MANY = 100
"""More new papers than this in any one file would crowd out the daily ones."""
WAIT_FOR_LOOKUPS = timedelta(days=1)


def write(builder: MessageBuilder) -> list[SourceState]:
    """Write a message for each new list, and give back the sources that are for the digest."""
    daily = []
    for source in builder.member.sources:
        window = _new_list(builder, source)
        if window is None or (_is_ready(builder, source) and _write(builder, source, window)):
            daily.append(source)
    return daily


def _new_list(builder: MessageBuilder, source: SourceState) -> Window | None:
    state, key = builder.member.progress, source.row.key
    if not source.is_whole or not (
        new := pools.new_since([source], state.marks, state, builder.now)
    ):
        return None
    if _is_awaited(source) and key not in state.lists:
        return new[0]
    with builder.cycle.workspace.store.read() as db:
        return new[0] if listings.count(db, new[0]) > MANY else None


def _is_awaited(source: SourceState) -> bool:
    """Whether it is proceedings, or a file that was dropped into a folder."""
    return not source.is_file or source.is_dropped


def _is_ready(builder: MessageBuilder, source: SourceState) -> bool:
    """Whether the list may go now: an awaited one at once, a named file with the digest."""
    member = builder.member
    if source.is_truncated:
        builder.cycle.complain(f"{member.name}: {health.half_written_note(source.row)}")
        return False
    if builder.cycle.send_now or schedule.due_date(
        member.profile.digest, member.progress, builder.now
    ):
        return True
    return _is_awaited(source) and not schedule.is_quiet(member.profile, builder.now)


def _write(builder: MessageBuilder, source: SourceState, window: Window) -> bool:
    """Write the list's message; False if the list must wait."""
    member, file = builder.member, source.row
    if not _complete(builder, source, window):
        return False
    papers = _not_in_earlier_lists(builder, file.key, builder.pools.listed((window,)))
    lists = member.progress.lists | {file.key: source.latest}
    if not papers:
        builder.cycle.say(f"{member.name}: {file.label} holds nothing that earlier lists did not.")
        builder.record(member.progress.but(lists=lists))
        return True
    pool = builder.pools.of(member.reader.id, papers)
    size, wanted = count(len(pool), "paper"), member.profile.digest.papers
    workspace, feedback = builder.cycle.workspace, builder.feedback()
    pool, failures = with_best_abstracts(
        workspace, member.reader, feedback, pool, wanted, builder.members
    )
    picks, warnings = builder.best(pool)
    if not picks:
        nothing = f"nothing was new and good enough among the {size} in {file.label}"
        builder.cycle.say(f"{member.name}: no best-of message, since {nothing}.")
        builder.record(member.progress.but(lists=lists))
        return True
    notes = [f"These are the best of the {size} in {file.label}.", *failures]
    if is_lab_member(member.profile):
        builder.cycle.withhold(builder.member, source.warnings)
    else:
        notes[0] += " `recommend search` finds the rest."
        notes += [*warnings, *source.warnings]
    outgoing = Outgoing("list", f"list {file.id} {source.latest}", picks, notes, file.label)
    state = member.progress.but(lists=lists, last_digest=builder.now, silence=None)
    builder.record(state, outgoing)
    return True


def _complete(builder: MessageBuilder, source: SourceState, window: Window) -> bool:
    """Look up missing abstracts; False while the list should wait for that."""
    if not builder.may_ask:
        return False
    warnings = builder.look_up(builder.pools.listed((window,)))
    is_young = builder.now - (source.latest or builder.now) < WAIT_FOR_LOOKUPS
    if warnings and is_young and not all(f.paper.text for f in builder.pools.listed((window,))):
        builder.cycle.say(f"{builder.member.name}: {source.row.label} waits. {warnings[-1]}")
        builder.record(builder.member.progress.but(retry_at=builder.now + RETRY))
        return False
    builder.cycle.withhold(builder.member, warnings)
    return True


def _not_in_earlier_lists(
    builder: MessageBuilder, key: str, papers: list[StoredPaper]
) -> list[StoredPaper]:
    """The papers that no earlier list held, so that a renamed list is not sent twice."""
    earlier = builder.member.progress.lists.keys() - {key}
    with builder.cycle.workspace.store.read() as db:
        works = listings.works_in_files(db, builder.member.reader.id, earlier)
    return [found for found in papers if found.work not in works]
