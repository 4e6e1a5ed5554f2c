from tests.support.online import arxiv, me, online  # noqa: F401
