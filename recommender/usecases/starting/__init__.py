"""A newcomer's first minutes."""
