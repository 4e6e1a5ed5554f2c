"""How the reading of a mailbox, or of a channel's reactions, fares. Each has a `ChannelRow`."""

from daemon.cycle import Cycle
from recommender.store.tables import ChannelRow

MAILBOX, REACTIONS = "replies: mailbox", "reactions: "
"""The rows' names. The second is followed by the name of its channel."""
PATIENCE = 20.0
"""Seconds for which digests wait for either. What is left is read in the next cycle."""


def retire(cycle: Cycle, row: ChannelRow) -> None:
    """Take a way of voting out of `status`. Its position stays, in case it is set up again."""
    if row.error or row.succeeded_at:
        row.error, row.succeeded_at, row.failing_since, row.retry_at = "", None, None, None
        with cycle.workspace.store.write() as db:
            db.merge(row)
