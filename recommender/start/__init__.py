"""A new reader's start: the demo, proposed sources, a first profile and its channel."""
