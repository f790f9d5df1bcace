"""Running Python in a process with 4 GB of address space, as `ulimit -v` gives."""

import resource
import subprocess
import sys

import pytest

CAP = 4_000_000 * 1024
needs_cap = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))


def capped(*arguments, seconds=60, **options):
    """`seconds` are of processor time, so that a busy machine does not fail the test."""

    def limit():
        cap_memory()
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=limit, **options)
