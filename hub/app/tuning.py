"""Settings of the interpreter and the C library, for a process that is a hub and nothing else."""

import ctypes
import gc
import platform
import sys

# A tap waits this long for the interpreter after each system call, while a page is being made.
SWITCH_S = 0.0005
M_ARENA_MAX, ARENAS = -8, 1


def before_threads() -> None:
    sys.setswitchinterval(SWITCH_S)
    if platform.libc_ver()[0] == "glibc":
        # It would keep up to eight heaps a core for the pages' threads, each as large as it ever was.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, ARENAS)


def once_started() -> None:
    # Taps wait while the collector runs, so spare it the modules and the app, which stay to the end.
    gc.collect()
    gc.freeze()
