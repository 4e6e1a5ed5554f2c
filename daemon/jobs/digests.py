"""The digest: the best of what is new since the last one, or the reason why there is none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from daemon import due, explanations
from daemon.following import Followed
from daemon.jobs import notes, windows
from daemon.jobs.desk import Desk, Draft
from daemon.jobs.notes import News
from recommender.store.messages import Pick
from recommender.store.operation import SourceState
from recommender.store.progress import Progress, Silence
from recommender.usecases.recommending.ranked import owned

PATIENCE = timedelta(hours=6)
"""How long a digest with nothing new waits for a failing source."""
NOTICE_AFTER = timedelta(days=7)
NOTICE_AFTER_FAILURE = timedelta(days=2)
NOTICE_AT_LEAST_EVERY = timedelta(days=28)
SLACK = timedelta(hours=2)  # a day is not always 24 hours, nor a cycle always on time


@dataclass(frozen=True, slots=True)
class _Choice:
    picks: list[Pick] = field(default_factory=list)
    scored: int = 0
    """How many new papers were candidates."""
    warnings: list[str] = field(default_factory=list)


def write(desk: Desk, sources: Sequence[Followed], news: News) -> None:
    member, state = desk.member, desk.member.progress
    day = due.due_date(member.profile.digest, state, desk.now)
    if day is None and not desk.round.send_now:
        return
    choice = _choose(desk, sources)
    failing = [source.state for source in sources if source.state.error and not source.file]
    failed = [source.state.label for source in sources if source.state.error]
    if failing and not choice.scored and _may_wait(desk, failing):
        desk.round.complain(
            f"{member.name}: no digest yet, since {failing[0].label} could not be read."
        )
        return
    state = member.progress.but(marks=windows.caught_up(sources, state.marks))
    if day:
        state = state.but(served_day=day, served_at=desk.now)
    key = f"digest {day}" if day else f"now {desk.now.isoformat()}"
    if choice.picks:
        lines, state = notes.gather(desk, state, news)
        lines = [*_on_the_gap(desk), *choice.warnings, *lines]
        draft = Draft("digest", key, choice.picks, lines)
        desk.record(state.but(silence=None, last_digest=desk.now), draft)
    else:
        _keep_silent(
            desk, state, news, key, Silence(since=desk.now, scored=choice.scored, failed=failed)
        )


def _choose(desk: Desk, sources: Sequence[Followed]) -> _Choice:
    member, state = desk.member, desk.member.progress
    new = windows.new_since(sources, state.marks, state, desk.now)
    if not new:
        return _Choice()
    files = {source.state.id for source in sources if source.file}
    in_files = desk.pools.listed(tuple(window for window in new if window.source in files))
    warnings = desk.look_up(in_files) if in_files and desk.may_ask else []
    whole = windows.with_passed_over(sources, state.marks, state, desk.now)
    offer = desk.pools.offer(member.reader.id, whole, new)
    pool, opinions = offer.pool, desk.opinions
    # A cross-list of a paper that was sent is no reason for another digest.
    unseen = offer.new & ~owned(pool, opinions) & ~pool.mask_of_works(opinions.sent)
    if not unseen.any():
        return _Choice()
    ranked = desk.rank(pool)
    if ranked is None:
        return _Choice(scored=int(unseen.sum()))
    picks = ranked.best(member.profile.digest.papers, floor=True)
    return _Choice(picks, int(unseen.sum()), [*ranked.scored.warnings, *warnings])


def _may_wait(desk: Desk, failing: Sequence[SourceState]) -> bool:
    """A laptop wakes before its network does, which must not cost a weekly reader a week."""
    schedule = desk.member.profile.digest
    owed = list(due.dates_owed(schedule, desk.member.progress, desk.now))
    if not owed:
        return True
    began = max(source.failing_since or desk.now for source in failing)
    return desk.now - max(due.time_on(schedule, owed[-1]), began) < PATIENCE


def _on_the_gap(desk: Desk) -> list[str]:
    schedule, state = desk.member.profile.digest, desk.member.progress
    lines = [explanations.of_silence(state.silence, schedule.zone)] if state.silence else []
    if state.served_at and len(list(due.dates_owed(schedule, state, desk.now))) > 1:
        since = explanations.day_of(state.served_at, schedule.zone)
        lines.append(f"This digest catches up on everything since {since}.")
    return lines


def _keep_silent(desk: Desk, state: Progress, news: News, key: str, latest: Silence) -> None:
    is_scheduled = key.startswith("digest")
    had_list = any(draft.kind == "list" for draft in desk.drafts) and not latest.scored
    if not had_list:
        desk.round.say(f"{desk.member.name}: no digest, since {explanations.cause_of(latest)}.")
    if had_list or not (is_scheduled or latest.scored):
        desk.record(state)
        return
    before = state.silence or Silence(since=desk.now)
    silence = Silence(
        since=before.since,
        scored=before.scored + latest.scored,
        failed=list(dict.fromkeys(before.failed + latest.failed)),
    )
    state, draft = state.but(silence=silence), None
    if _is_time_to_explain(desk, silence, latest):
        lines, state = notes.gather(desk, state, news)
        reason = explanations.of_silence(silence, desk.member.profile.digest.zone)
        draft = Draft("digest", key, [], [reason, *lines])
    desk.record(state, draft)


def _is_time_to_explain(desk: Desk, silence: Silence, latest: Silence) -> bool:
    """Each notice doubles the wait for the next, so that a dormant profile is not nagged."""
    state = desk.member.progress
    if state.told_at is None and latest.scored:
        return True  # a new reader should learn that all is set up
    told_at = state.told_at or state.started_at
    wait = NOTICE_AFTER_FAILURE if latest.failed else NOTICE_AFTER
    wait = min(max(wait, 2 * (told_at - silence.since)), NOTICE_AT_LEAST_EVERY)
    return desk.now - told_at >= wait - SLACK
