"""From stored papers to a filled outbox."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from daemon import last_good
from daemon.jobs import alerts, digests, lists
from daemon.jobs.desk import Desk, Overtaken
from daemon.jobs.notes import News
from daemon.jobs.pools import Pools
from daemon.jobs.round import RETRY, Member, Round, channels_for, is_newcomer
from recommender.digest.message import Message
from recommender.errors import ProfileError
from recommender.secrets import redact
from recommender.store import outbox, progress


def compose(round: Round, members: Sequence[Member]) -> list[Message]:
    """Write every message that is due. A dry round gives them back in place of that."""
    pools, news, written = Pools(round), News(round.workspace), []
    now = round.workspace.clock()
    for member in sorted(members, key=lambda m: sorted(s.state.id for s in m.sources)):
        desk = Desk(round, member, pools, now)
        with round.alone(member.name, partial(_rest, desk)), suppress(Overtaken):
            if not member.progress.error or desk.may_ask:
                _serve(desk, news)
        written += desk.messages() if round.dry else []
        _report(round, member)
    return written


def _serve(desk: Desk, news: News) -> None:
    member, profile = desk.member, desk.member.profile
    is_edited = member.progress.version != member.version
    has_digests, has_alerts = (bool(channels_for(profile, kind)) for kind in ("digest", "alert"))
    try:
        if desk.may_ask and is_edited:
            _adopt(desk)
        if profile.paused or not (has_digests or has_alerts):
            desk.note_problem("")
        else:
            if is_edited or member.progress.problem:
                _check(desk)
            daily = lists.write(desk) if has_digests else member.sources
            if has_alerts and profile.alerts.per_week:
                alerts.write(desk, daily)
            if has_digests:
                digests.write(desk, daily, news)
    except ProfileError as error:
        desk.note_problem(redact(str(error)))
    if member.progress.error:
        desk.record(member.progress.but(error=""))


def _adopt(desk: Desk) -> None:
    """A profile that was edited may have mended a channel."""
    member = desk.member
    if not desk.round.dry:
        with desk.round.workspace.store.write() as db:
            content = last_good.without_secrets(member.reader.written)
            progress.keep_last_good(db, member.reader.id, content, desk.now)
            outbox.retry_now(db, member.reader.id)
    desk.record(member.progress.but(version=member.version))


def _check(desk: Desk) -> None:
    """So that a mistake shows now, and not when the next digest is due."""
    if not desk.member.profile.sources:
        raise ProfileError(
            f"{desk.member.reader.place}: there are no papers to rank. Add `sources:`, such as "
            "`- arxiv: [cs.LG]`."
        )
    for warning in desk.opinions.warnings:
        desk.round.complain(f"{desk.member.name}: {warning}")


def _rest(desk: Desk, cause: str) -> None:
    with suppress(Overtaken):
        desk.record(desk.member.progress.but(error=cause, retry_at=desk.now + RETRY))


def _report(round: Round, member: Member) -> None:
    state = member.progress
    if state.problem and is_newcomer(member.profile):
        round.complain(f"{member.name}: no likes yet. `member invite` lets them give some.")
    elif state.problem:
        round.report.wrong_profiles = True
        round.complain(state.problem)
    if state.error:
        round.report.failed = True
        round.complain(f"{member.name}: {state.error}")
    if member.profile.paused:
        round.complain(f"{member.name}: paused, so nothing is sent.")
    elif not channels_for(member.profile, "digest"):
        round.complain(f"{member.name}: no channel takes digests, so none is written.")
