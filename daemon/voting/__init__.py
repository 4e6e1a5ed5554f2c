"""Votes that need no server: replies to a mail, and reactions in a Slack thread."""
