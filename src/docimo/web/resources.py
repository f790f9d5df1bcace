"""What a process may take of the machine."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def allow_many_connections() -> None:
    """A service may usually open only 1,024 files and sockets, unless it asks for more."""
    if sys.platform == "linux":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def limit_memory(most_bytes: int) -> None:
    """Only Linux enforces it."""
    if sys.platform == "linux":
        import resource

        inherited, _ = resource.getrlimit(resource.RLIMIT_DATA)
        if inherited == resource.RLIM_INFINITY or inherited > most_bytes:
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))


def peak_memory() -> int:
    """In bytes. It is 0 where the system does not tell."""
    if sys.platform == "win32":
        return 0
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def give_way_to_workers() -> None:
    """Workers get the processor first, and are killed last when the machine's memory runs out."""
    if sys.platform == "linux":
        os.nice(5)
        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("1000")
