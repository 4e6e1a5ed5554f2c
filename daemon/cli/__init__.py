"""The `recommend-daemon` command."""
