"""Alerts on papers that are close to a draft. They take no part in the alert budget."""

from datetime import datetime
from itertools import takewhile

from daemon import schedule
from daemon.compose import pools
from daemon.compose.builder import MessageBuilder, Outgoing
from daemon.cycle import channels_for
from recommender.errors import ProfileError
from recommender.formats.manuscripts import Manuscript
from recommender.messages.channels import personal_channels
from recommender.paper import short_hash
from recommender.reader.feedback import stored_feedback
from recommender.reader.readers import Reader
from recommender.search import drafts
from recommender.store import outbox, progress
from recommender.store.outbox import Pick
from recommender.workspace import Workspace

NO_CHANNEL = (
    "No channel is personal, so no message tells of papers that are close to a draft. See them "
    "with `recommend similar DRAFT` or under Watch in the inbox, or mark a chat that only you "
    "read `shared: false`."
)


def write(builder: MessageBuilder) -> None:
    """Write an alert on the close papers, if a draft or a source has changed."""
    member, state, workspace = builder.member, builder.member.progress, builder.cycle.workspace
    watched, channels, found = _watched(builder)
    for problem in found:
        builder.cycle.complain(f"{member.name}: {problem}")
    if not channels or schedule.is_quiet(member.profile, builder.now):
        return
    marks = pools.caught_up(member.sources, state.draft_marks)
    version = _version(watched)
    if (marks, version) == (state.draft_marks, state.draft_version):
        return
    windows = pools.new_since(member.sources, state.draft_marks, state, builder.now)
    new = builder.pools.of(member.reader.id, builder.pools.listed(windows)).stored
    with workspace.store.read() as db:
        told = {work for work, verdict in outbox.verdicts(db, member.reader.id) if verdict.draft}
    try:
        told |= builder.feedback().known
    except ProfileError:  # a member who likes nothing yet
        told |= stored_feedback(workspace, member.reader).known
    picks: dict[int, Pick] = {}
    for draft in watched:
        closest = drafts.Comparison(workspace, member.reader, draft, new).closest()
        for work, pick in takewhile(lambda one: not one[1][1].weak, closest):
            if work not in told:
                picks.setdefault(work, pick)
    key, label = f"close {builder.now.isoformat()}", "Close to your draft"
    alert = Outgoing("alert", key, list(picks.values()), [], label, channels) if picks else None
    state = member.progress.but(
        draft_marks=marks, draft_version=version, drafts_checked_at=builder.now
    )
    builder.record(state, alert)


def last_checked(workspace: Workspace, reader: Reader) -> datetime | None:
    """When the daemon last compared the drafts, as they now are, with the new papers."""
    with workspace.store.read() as db:
        state = progress.of_readers(db, reader.id).get(reader.id)
    is_current = state and state.draft_version == _version(drafts.watched(workspace, reader)[0])
    return state.drafts_checked_at if state and is_current else None


def _version(watched: list[Manuscript]) -> str:
    return short_hash(*(draft.paper.text for draft in watched), length=8)


def problems(builder: MessageBuilder) -> list[str]:
    """A note for the digest if a draft cannot be read. No message may name the draft."""
    if _watched(builder)[2] in ([], [NO_CHANNEL]):
        return []
    return ["A draft is not being watched. Settings and `recommend-daemon doctor` say why."]


def _watched(builder: MessageBuilder) -> tuple[list[Manuscript], list[str], list[str]]:
    """The drafts, the channels that may hear of them, and what is wrong."""
    cycle, profile = builder.cycle, builder.member.profile
    watched, found = drafts.watched(cycle.workspace, builder.member.reader)
    if not watched:
        return [], [], found
    personal = personal_channels(profile, cycle.workspace.settings, cycle.profiles)
    channels = [name for name in channels_for(profile, "alert") if name in personal] or personal
    return watched, channels, found if channels else [NO_CHANNEL]
