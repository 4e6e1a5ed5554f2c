"""Keeping the idle daemon small. Only glibc has these functions, so elsewhere nothing is done."""

import ctypes
import gc
from contextlib import suppress

M_ARENA_MAX = -8


def use_one_arena() -> None:
    """Have all threads allocate from one heap, since each heap keeps free memory of its own."""
    with suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").mallopt(M_ARENA_MAX, 1)


def release() -> None:
    """Give back to the system what a cycle has used."""
    gc.collect()  # an idle process allocates too little to set it off
    with suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)
