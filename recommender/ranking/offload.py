"""Where the few calls to scikit-learn run. Its import holds 75 MB for the life of a process."""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, TypeVarTuple, cast

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_callers: list[Callable[..., Any]] = [operator.call]


def call(function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """The function must be pure, and it and its arguments fit to be pickled."""
    return cast(T, _callers[-1](function, *arguments))


@contextmanager
def through(caller: Callable[..., Any]) -> Iterator[None]:
    """Meanwhile `caller` makes the calls of every thread, in another process for instance."""
    _callers.append(caller)
    try:
        yield
    finally:
        _callers.remove(caller)
