"""The compose step: writing each member's due messages into the outbox."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from daemon import profiles
from daemon.compose import alerts, digests, drafts, lists
from daemon.compose.builder import MessageBuilder, WriteConflict
from daemon.compose.first_digest import teaching_until
from daemon.compose.news import News
from daemon.compose.pools import Pools, set_back
from daemon.cycle import RETRY, Cycle, Member, channels_for, is_newcomer
from daemon.embedding import with_model
from daemon.schedule import with_days
from recommender.errors import ProfileError
from recommender.messages.message import Message
from recommender.recommend.candidates import no_sources
from recommender.secrets import redact
from recommender.store import outbox, progress


def compose(cycle: Cycle, members: Sequence[Member]) -> list[Message]:
    """Write every message that is due. A dry cycle returns them and stores nothing."""
    written = []
    for model in sorted({member.profile.model for member in members}):
        own = with_model(cycle, model)
        readers = [member for member in members if member.profile.model == model]
        written += _compose(own, readers)
        if own is not cycle and own.model_error:
            cycle.complain(f"{', '.join(member.name for member in readers)}: {own.model_error}")
    return written


def _compose(cycle: Cycle, members: Sequence[Member]) -> list[Message]:
    """Serve the readers of one model, who share its pools."""
    pools, news, written = Pools(cycle), News(cycle.workspace), []
    now = cycle.workspace.clock()
    for member in sorted(members, key=lambda m: sorted(s.row.id for s in m.sources)):
        builder = MessageBuilder(cycle, member, pools, now)
        with cycle.isolated(member.name, partial(_back_off, builder)), suppress(WriteConflict):
            if not member.progress.error or builder.may_ask:
                _serve(builder, news)
        written += builder.messages() if cycle.dry else []
        _report(cycle, member)
    return written


def _serve(builder: MessageBuilder, news: News) -> None:
    member, profile = builder.member, builder.member.profile
    is_edited = member.progress.version != member.version
    has_digests, has_alerts = (bool(channels_for(profile, kind)) for kind in ("digest", "alert"))
    try:
        if builder.may_ask and is_edited:
            _accept_edit(builder)
        if profile.paused or not (has_digests or has_alerts):
            builder.note_problem("")
            _note_days(builder, ())
        else:
            drafts.write(builder)  # it needs no likes, unlike the rest
            if is_edited or member.progress.problem:
                _check(builder)
            _note_days(builder, profile.digest.days)
            workspace, send_now = builder.cycle.workspace, builder.cycle.send_now
            if send_now or not teaching_until(workspace, member.reader, member.progress):
                _write(builder, news, has_digests, has_alerts)
    except ProfileError as error:
        builder.note_problem(redact(str(error)))
        if is_newcomer(profile):
            _note_days(builder, ())
    if member.progress.error:
        builder.record(member.progress.but(error=""))


def _write(builder: MessageBuilder, news: News, has_digests: bool, has_alerts: bool) -> None:
    daily = lists.write(builder) if has_digests else builder.member.sources
    if has_alerts and builder.member.profile.alerts.per_week and not builder.member.profile.members:
        alerts.write(builder, daily)
    if has_digests:
        digests.write(builder, daily, news)


def _note_days(builder: MessageBuilder, days: tuple[str, ...]) -> None:
    state = with_days(days, builder.member.progress, builder.today)
    state = state.but(marks=set_back(builder.member.sources, state.marks, builder.now))
    if state != builder.member.progress:
        builder.record(state)


def _accept_edit(builder: MessageBuilder) -> None:
    """Keep an edited profile as the last good one, and retry its channels: it may mend one."""
    member = builder.member
    if not builder.cycle.dry:
        with builder.cycle.workspace.store.write() as db:
            content = profiles.without_secrets(member.reader.written)
            progress.keep_last_good(db, member.reader.id, content, builder.now)
            outbox.retry_now(db, member.reader.id)
    builder.record(member.progress.but(version=member.version))


def _check(builder: MessageBuilder) -> None:
    """Look for mistakes in the profile now, and not only when the next digest is due."""
    if not builder.member.profile.sources:
        raise ProfileError(no_sources(builder.member.reader))
    for warning in builder.feedback().warnings:
        builder.cycle.complain(f"{builder.member.name}: {warning}")


def _back_off(builder: MessageBuilder, cause: str) -> None:
    with suppress(WriteConflict):
        builder.record(builder.member.progress.but(error=cause, retry_at=builder.now + RETRY))


def _report(cycle: Cycle, member: Member) -> None:
    state = member.progress
    if state.problem and is_newcomer(member.profile):
        cycle.complain(f"{member.name}: no likes yet. `member invite` lets them give some.")
    elif state.problem:
        cycle.report.wrong_profiles = True
        cycle.complain(state.problem)
    if state.error:
        cycle.report.failed = True
        cycle.complain(f"{member.name}: {state.error}")
    if member.profile.paused:
        cycle.complain(f"{member.name}: paused, so nothing is sent.")
    elif not channels_for(member.profile, "digest"):
        cycle.complain(f"{member.name}: no channel takes digests, so none is written.")
