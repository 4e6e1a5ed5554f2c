"""A conference list gets one best-of message, and is then kept out of the digests."""

from datetime import timedelta

from daemon import due, explanations
from daemon.following import Followed
from daemon.jobs import windows
from daemon.jobs.desk import Desk, Draft
from daemon.jobs.round import RETRY
from recommender.digest.wording import count
from recommender.store import listings, operation
from recommender.store.listings import Window
from recommender.store.rows import StoredPaper

MANY = 100
"""More new papers than this in any one file would crowd out the daily ones."""
WAIT_FOR_LOOKUPS = timedelta(days=1)


def write(desk: Desk) -> list[Followed]:
    """Gives the sources whose new papers are for the digest."""
    daily = []
    for source in desk.member.sources:
        window = _new_list(desk, source)
        if window is None or (_is_ready(desk, source) and _write(desk, source, window)):
            daily.append(source)
    return daily


def _new_list(desk: Desk, source: Followed) -> Window | None:
    state, key = desk.member.progress, source.state.key
    if not source.file or not (new := windows.new_since([source], state.marks, state, desk.now)):
        return None
    if source.file.watched and key not in state.lists:
        return new[0]
    with desk.round.workspace.store.read() as db:
        return new[0] if listings.count(db, new[0]) > MANY else None


def _is_ready(desk: Desk, source: Followed) -> bool:
    """A file that was dropped into a folder is answered at once; a named one, with the digest."""
    member = desk.member
    if source.state.truncated:
        desk.round.complain(f"{member.name}: {explanations.of_half_written(source.state)}")
        return False
    if desk.round.send_now or due.due_date(member.profile.digest, member.progress, desk.now):
        return True
    return bool(source.file and source.file.watched) and not due.is_quiet(member.profile, desk.now)


def _write(desk: Desk, source: Followed, window: Window) -> bool:
    """Whether the list is dealt with."""
    member, file = desk.member, source.state
    warnings = _complete(desk, source, window)
    if warnings is None:
        return False
    papers = _not_in_earlier_lists(desk, file.key, desk.pools.listed((window,)))
    lists = member.progress.lists | {file.key: file.latest}
    if not papers:
        desk.round.say(f"{member.name}: {file.label} holds nothing that earlier lists did not.")
        desk.record(member.progress.but(lists=lists))
        return True
    pool = desk.pools.of(member.reader.id, papers)
    ranked = desk.rank(pool)
    picks = ranked.best(member.profile.digest.papers, floor=True) if ranked else []
    size = count(len(pool), "paper")
    verdict = "These are the best of" if picks else "Nothing was new to you and good enough among"
    notes = [
        f"{verdict} the {size} in {file.label}. `recommend search` finds the rest.",
        *(ranked.scored.warnings if ranked else ()),
        *(file.warnings or ()),
        *warnings,
    ]
    draft = Draft("list", f"list {file.id} {file.latest}", picks, notes, file.label)
    state = member.progress.but(lists=lists, last_digest=desk.now, silence=None)
    desk.record(state, draft)
    return True


def _complete(desk: Desk, source: Followed, window: Window) -> list[str] | None:
    """Look up missing abstracts; `None` while the list should wait for that."""
    if not desk.may_ask:
        return None
    warnings = desk.look_up(desk.pools.listed((window,)))
    is_young = desk.now - (source.state.latest or desk.now) < WAIT_FOR_LOOKUPS
    if warnings and is_young and not all(f.paper.text for f in desk.pools.listed((window,))):
        desk.round.say(f"{desk.member.name}: {source.state.label} waits. {warnings[-1]}")
        desk.record(desk.member.progress.but(retry_at=desk.now + RETRY))
        return None
    return warnings


def _not_in_earlier_lists(desk: Desk, key: str, papers: list[StoredPaper]) -> list[StoredPaper]:
    """A list that was renamed or copied does not get its second-best papers sent."""
    earlier = desk.member.progress.lists.keys() - {key}
    with desk.round.workspace.store.read() as db:
        works = operation.works_in_files(db, desk.member.reader.id, earlier)
    return [found for found in papers if found.work not in works]
