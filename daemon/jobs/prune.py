"""Forgetting old papers, once a day."""

from datetime import timedelta

from daemon.jobs.round import Round
from recommender.digest.wording import count
from recommender.store import operation, pruning

EVERY = timedelta(days=1)


def prune(round: Round) -> None:
    workspace, now = round.workspace, round.workspace.clock()
    with workspace.store.read() as db:
        heartbeat = operation.heartbeat(db)
    if heartbeat and heartbeat.pruned_at and abs(now - heartbeat.pruned_at) < EVERY:
        return
    # Noted first, so that a failure is not repeated every minute.
    with workspace.store.write() as db:
        operation.beat(db, now).pruned_at = now
    with workspace.store.write() as db:
        pruned = pruning.prune(db, now - timedelta(days=workspace.settings.keep_days))
    if pruned:
        round.say(f"Pruned {count(pruned, 'old paper')}.")
