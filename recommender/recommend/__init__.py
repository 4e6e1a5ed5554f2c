"""Chooses papers for a reader or a group, and says why."""
