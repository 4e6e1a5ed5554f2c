"""The steps of a cycle: admit, ingest, compose (lists, alerts, digests), deliver, report, prune."""
