"""Alerts on papers that are close to a draft. They take no part in the alert budget."""

from itertools import takewhile

from daemon import schedule
from daemon.compose import pools
from daemon.compose.builder import MessageBuilder, Outgoing
from daemon.cycle import channels_for
from recommender.formats.manuscripts import Manuscript
from recommender.paper import short_hash
from recommender.search import drafts
from recommender.store import outbox
from recommender.store.outbox import Pick

NO_CHANNEL = "Drafts are not watched, since no working channel is yours alone. Add one."


def write(builder: MessageBuilder) -> None:
    """Whenever a draft or a source has changed."""
    member, state, workspace = builder.member, builder.member.progress, builder.cycle.workspace
    watched, channels, found = _watched(builder)
    for problem in found:
        builder.cycle.complain(f"{member.name}: {problem}")
    if not channels or schedule.is_quiet(member.profile, builder.now):
        return
    marks = pools.caught_up(member.sources, state.draft_marks)
    version = short_hash(*(draft.paper.text for draft in watched), length=8)
    if (marks, version) == (state.draft_marks, state.draft_version):
        return
    windows = pools.new_since(member.sources, state.draft_marks, state, builder.now)
    new = builder.pools.of(member.reader.id, builder.pools.listed(windows)).stored
    with workspace.store.read() as db:
        told = {work for work, verdict in outbox.verdicts(db, member.reader.id) if verdict.draft}
    told |= builder.feedback().known
    picks: dict[int, Pick] = {}
    for draft in watched:
        closest = drafts.Comparison(workspace, member.reader, draft, new).closest()
        for work, pick in takewhile(lambda one: not one[1][1].weak, closest):
            if work not in told:
                picks.setdefault(work, pick)
    key, label = f"close {builder.now.isoformat()}", "Close to your draft"
    alert = Outgoing("alert", key, list(picks.values()), [], label, channels) if picks else None
    builder.record(member.progress.but(draft_marks=marks, draft_version=version), alert)


def problems(builder: MessageBuilder) -> list[str]:
    """For the digest, which others may read. So they name no draft."""
    if not _watched(builder)[2]:
        return []
    return ["A draft is not being watched. Settings and `recommend-daemon doctor` say why."]


def _watched(builder: MessageBuilder) -> tuple[list[Manuscript], list[str], list[str]]:
    """The drafts, the channels that may hear of them, and what is wrong."""
    cycle, profile = builder.cycle, builder.member.profile
    watched, found = drafts.watched(cycle.workspace, builder.member.reader)
    if not watched:
        return [], [], found
    private = cycle.private_channels(profile)
    channels = [name for name in channels_for(profile, "alert") if name in private] or private
    return watched, channels, found if channels else [NO_CHANNEL]
