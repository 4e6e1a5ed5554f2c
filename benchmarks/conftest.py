"""The benchmarks' own tests are kept apart from the user's files, as all others are."""

from tests.conftest import isolated

__all__ = ["isolated"]
