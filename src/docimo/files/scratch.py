"""Private folders for unfinished work, which the next run removes if this one is killed.

A run holds a lock in each of its scratch folders. The system drops the lock when the process ends,
however it ends, so a folder whose lock is free has been abandoned.
"""

import os
import shutil
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PREFIX = ".docimo-scratch-"
_LOCK, _WORK, _EARLIER, _REPLACED = "lock", "work", "earlier", "replaced"
_SECONDS_TO_LOCK = 60


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yield an empty folder within `parent`, which by default is the system's temporary folder."""
    clear_abandoned(parent)
    scratch = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent))
    with ExitStack() as stack:
        stack.callback(_remove_if_cleared, scratch)
        # On a disk that has no locks the work goes ahead, and no other run can clear it.
        with suppress(OSError):
            stack.enter_context(FileLock(scratch / _LOCK, fallback_to_soft=False))
        stack.callback(_clear, scratch)
        (scratch / _WORK).mkdir()
        yield scratch / _WORK


@contextmanager
def drafted_file(target: Path) -> Iterator[Path]:
    """Yield a path to write to. The file becomes `target` once the block has succeeded."""
    with scratch_folder(target.parent) as folder:
        yield folder / target.name
        (folder / target.name).replace(target)


def replace_folder(target: Path, draft: Path) -> None:
    """Put `draft`, which is a scratch folder within the target's parent, in the target's place.

    This takes two steps. If the second never happens, clearing up puts the earlier folder back.
    """
    if target.exists():
        shutil.copymode(target, draft)
        earlier = draft.with_name(_EARLIER)
        earlier.mkdir()
        target.rename(earlier / target.name)
    draft.rename(target)


def clear_abandoned(parent: Path | None = None) -> None:
    """Remove the scratch folders that this user's dead runs left in `parent`."""
    for scratch in Path(parent or tempfile.gettempdir()).glob(f"{PREFIX}*"):
        # A lock that is held raises a TimeoutError, which is an OSError.
        with suppress(OSError):
            if _is_own_folder(scratch) and not _is_being_made(scratch):
                with FileLock(scratch / _LOCK, timeout=0, fallback_to_soft=False):
                    _clear(scratch)
                _remove_if_cleared(scratch)


def _is_own_folder(scratch: Path) -> bool:
    """In a shared folder, anyone could have made an entry with such a name."""
    status = scratch.lstat()
    return stat.S_ISDIR(status.st_mode) and (os.name == "nt" or status.st_uid == os.getuid())


def _is_being_made(scratch: Path) -> bool:
    """A new folder is not locked for a moment, during which it holds no work."""
    return not _contents(scratch) and time.time() - scratch.stat().st_mtime < _SECONDS_TO_LOCK


def _contents(scratch: Path) -> list[Path]:
    return [entry for entry in scratch.iterdir() if entry.name != _LOCK]


def _clear(scratch: Path) -> None:
    """Empty the folder. This can be interrupted at any point and done again."""
    with suppress(OSError):
        if (scratch / _EARLIER).exists():
            if (scratch / _WORK).exists():
                _put_back(scratch)
            (scratch / _EARLIER).rename(scratch / _REPLACED)
        for entry in _contents(scratch):
            shutil.rmtree(entry, ignore_errors=True)


def _put_back(scratch: Path) -> None:
    """Return the folder that a draft failed to replace, under a new name if its own is taken."""
    for earlier in (scratch / _EARLIER).iterdir():
        place = scratch.with_name(earlier.name)
        if os.path.lexists(place):
            place = place.with_name(f"{place.name}-earlier-{scratch.name.removeprefix(PREFIX)}")
        earlier.rename(place)


def _remove_if_cleared(scratch: Path) -> None:
    with suppress(OSError):
        if not _contents(scratch):
            shutil.rmtree(scratch)
