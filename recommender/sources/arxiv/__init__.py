"""arXiv: the feed for today, OAI-PMH so that none is missed, the query API to fall back on."""
