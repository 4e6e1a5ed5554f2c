"""The digest: the best of what is new since the last one, or the reason why there is none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from daemon import health, schedule
from daemon.compose import citations, drafts, pools
from daemon.compose.builder import MessageBuilder, Outgoing
from daemon.compose.news import News
from daemon.cycle import is_lab_member
from daemon.schedule import dates_missed, dates_owed, time_on
from daemon.voting import link_votes
from recommender.ingest.sources import SourceState
from recommender.paper import short_hash
from recommender.recommend import filters, groups
from recommender.store.outbox import Pick
from recommender.store.progress import Progress, Silence
from recommender.store.tables import SourceRow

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


def write(builder: MessageBuilder, sources: Sequence[SourceState], news: News) -> None:
    member, state = builder.member, builder.member.progress
    day = schedule.due_date(member.profile.digest, state, builder.now)
    if day is None and not builder.cycle.send_now:
        return
    citing, waiting = citations.section(builder, sources)
    choice = _choose(builder, sources)
    failing = [source.row for source in sources if source.row.error and not source.is_file]
    failed = [source.row.label for source in sources if source.row.error]
    if failing and not choice.scored and _may_wait(builder, failing):
        builder.cycle.complain(
            f"{member.name}: no digest yet, since {failing[0].label} could not be read."
        )
        return
    state = member.progress.but(marks=pools.caught_up(sources, state.marks))
    if day:
        state = state.but(served_day=day, served_at=builder.now)
    key = f"digest {day}" if day else f"now {builder.now.isoformat()}"
    if choice.picks or citing:
        lines, personal, state = _notes(builder, state, news)
        lines = [*_on_the_gap(builder), *choice.warnings, *lines, *waiting]
        outgoing = Outgoing("digest", key, [*choice.picks, *citing], lines, personal_notes=personal)
        builder.record(state.but(silence=None, last_digest=builder.now), outgoing)
    else:
        silence = Silence(since=builder.now, scored=choice.scored, failed=failed)
        _keep_silent(builder, state, news, key, silence, is_scheduled=day is not None)


def _choose(builder: MessageBuilder, sources: Sequence[SourceState]) -> _Choice:
    member, state = builder.member, builder.member.progress
    new = pools.new_since(sources, state.marks, state, builder.now)
    if not new:
        return _Choice()
    files = {source.row.id for source in sources if source.is_file}
    in_files = builder.pools.listed(tuple(window for window in new if window.source in files))
    if in_files and builder.may_ask:
        builder.cycle.withhold(builder.member, builder.look_up(in_files))
    whole = pools.with_passed_over(sources, state.marks, state, builder.now)
    pool, is_new = builder.pools.for_digest(member.reader.id, whole, new)
    allowed = filters.allowed(member.reader, builder.feedback(), pool, unsent=True)
    # A cross-list of a paper that was sent is no reason for another digest.
    if not (unseen := is_new & allowed).any():
        return _Choice()
    picks, warnings = builder.best(pool, allowed)
    # The operator hears of a failing model anyway.
    return _Choice(picks, int(unseen.sum()), [] if is_lab_member(member.profile) else warnings)


def _may_wait(builder: MessageBuilder, failing: Sequence[SourceRow]) -> bool:
    """Whether to wait for failing sources, as a laptop that wakes before its network must."""
    schedule = builder.member.profile.digest
    owed = list(dates_owed(schedule, builder.member.progress, builder.now))
    if not owed:
        return True
    began = max(source.failing_since or builder.now for source in failing)
    return builder.now - max(time_on(schedule, owed[-1]), began) < PATIENCE


def _on_the_gap(builder: MessageBuilder) -> list[str]:
    schedule, state = builder.member.profile.digest, builder.member.progress
    silence = state.silence
    lines = [health.silence_note(silence, schedule.zone, builder.now)] if silence else []
    if state.served_at and len(list(dates_missed(schedule, state, builder.now))) > 1:
        since = health.day_of(state.served_at, schedule.zone)
        lines.append(f"This digest catches up on everything since {since}.")
    return lines


def _keep_silent(
    builder: MessageBuilder,
    state: Progress,
    news: News,
    key: str,
    latest: Silence,
    is_scheduled: bool,
) -> None:
    had_list = any(outgoing.kind == "list" for outgoing in builder.written) and not latest.scored
    if not had_list:
        builder.cycle.say(f"{builder.member.name}: no digest, since {health.cause_of(latest)}.")
    if had_list or not (is_scheduled or latest.scored):
        builder.record(state)
        return
    before = state.silence or Silence(since=builder.now)
    silence = Silence(
        since=before.since,
        scored=before.scored + latest.scored,
        failed=list(dict.fromkeys(before.failed + latest.failed)),
    )
    state, outgoing = state.but(silence=silence), None
    if _is_time_to_explain(builder, silence, latest):
        lines, personal, state = _notes(builder, state, news)
        reason = health.silence_note(silence, builder.member.profile.digest.zone)
        outgoing = Outgoing("digest", key, [], [reason, *lines], personal_notes=personal)
    builder.record(state, outgoing)


def _is_time_to_explain(builder: MessageBuilder, silence: Silence, latest: Silence) -> bool:
    """Whether to say why no digest came. Each such notice doubles the wait for the next."""
    state = builder.member.progress
    if state.told_at is None and latest.scored:
        return True  # a new reader should learn that all is set up
    told_at = state.told_at or state.started_at
    wait = NOTICE_AFTER_FAILURE if latest.failed else NOTICE_AFTER
    wait = min(max(wait, 2 * (told_at - silence.since)), NOTICE_AT_LEAST_EVERY)
    return builder.now - told_at >= wait - SLACK


def _notes(
    builder: MessageBuilder, state: Progress, news: News
) -> tuple[list[str], list[str], Progress]:
    """The notes for every channel, the personal ones, and the progress that counts them as told."""
    since, zone = state.told_at or state.started_at, builder.member.profile.digest.zone
    live = [source.row for source in builder.member.sources if not source.is_file]
    builder.cycle.withhold(builder.member, builder.feedback().lookup_warnings)
    feedback, public = builder.feedback(), list(_standing_warnings(builder))
    on_likes = [line for line in feedback.warnings if line not in feedback.lookup_warnings]
    warnings = [*on_likes, *drafts.problems(builder), *public]
    failures = [health.failure_note(source, zone) for source in live if source.error]
    if is_lab_member(builder.member.profile):
        builder.cycle.withhold(builder.member, warnings)
        warnings, failures = [], [_missing_note(source) for source in live if source.error]
    standing = {short_hash(line, length=10): line for line in warnings}
    untold = [line for key, line in standing.items() if key not in state.warned]
    lines = [
        *failures,
        *(source.loss for source in live if source.loss_at and source.loss_at > since),
        *(line for line in untold if line in public),
    ]
    events = news.lines(builder.member.reader.id, feedback, since)
    personal = [
        *(line for line in untold if line not in public),
        *(line for key, line in events.items() if key not in state.news),
        *link_votes.notes(builder.cycle.workspace, builder.member.reader),
        *state.notes,
    ]
    withheld = list(dict.fromkeys(builder.member.withheld))
    told = state.but(told_at=builder.now, warned=list(standing), withheld=withheld, notes=[])
    return lines, personal, told.but(news=sorted({*state.news, *events}))


def _missing_note(source: SourceRow) -> str:
    return f"{source.label} cannot be read just now, so papers from it may come later."


def _standing_warnings(builder: MessageBuilder) -> Iterator[str]:
    """The warnings on sources that hold from day to day, each of which is told once."""
    member, zone = builder.member, builder.member.profile.digest.zone
    yield from citations.problems(builder.cycle.workspace, member.reader)
    if member.profile.members:
        yield from groups.unread_sources(
            member.profile, [one.profile for one, _ in builder.members]
        )
    for source in member.sources:
        if source.is_idle(member.progress.started_at, builder.now):
            yield health.idle_source_note(source, zone)
        elif source.is_file and source.row.error:
            yield health.failure_note(source.row, zone)
        elif source.row.key not in member.progress.lists:  # a list has told its own
            yield from source.warnings
