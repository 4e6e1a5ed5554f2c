"""Writes digests, alerts and notices into the outbox."""
