"""Replacing a report's folder whole, or not at all, and never losing a file that is not ours."""

import filecmp
import hashlib
import io
import json
import os
import re
import shutil
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from docimo.domain.errors import OutputError
from docimo.files.documents import read_json
from docimo.files.scratch import clear_abandoned, replace_folder, scratch_folder

MANIFEST = ".docimo-report.json"
_DESKTOP_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|index", re.IGNORECASE)


@contextmanager
def replacing(folder: Path, gifts: Collection[str] = ()) -> Iterator[Path]:
    """Yield an empty folder, which takes the place of `folder` once it is complete.

    Files that the user added to an earlier report are carried over. `gifts` are new files that
    belong to the user from now on, so that the next report leaves them alone.
    """
    target = folder.resolve()
    try:
        # This comes first, because it may bring back the earlier report.
        clear_abandoned(target.parent)
        theirs = _users_files(folder, target)
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(target.parent) as draft:
            yield draft
            written = sorted(set(_files(draft)) - set(gifts))
            (draft / MANIFEST).write_text(json.dumps({"files": written}), encoding="utf-8")
            for name in theirs:
                _carry(target / name, draft / name)
            replace_folder(target, draft)
    except OSError as error:
        reason = error.strerror or error
        raise OutputError(f"{folder} cannot be written: {reason}. Nothing was changed.") from error


def file_names(names: Iterable[str]) -> dict[str, str]:
    """For each name, a distinct file name that is safe on every system and in a link."""
    stems = {}
    for name in names:
        unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
        plain = unicodedata.normalize("NFC", unaccented)
        stems[name] = re.sub(r"[\W_]+", "-", plain)[:48].strip("-")
    uses = Counter(stem.casefold() for stem in stems.values())
    return {
        name: stem
        if stem and uses[stem.casefold()] == 1 and not _RESERVED.fullmatch(stem)
        else f"{stem}_{hashlib.sha256(name.encode()).hexdigest()[:10]}"
        for name, stem in stems.items()
    }


def _users_files(folder: Path, target: Path) -> list[str]:
    if not target.exists():
        return []
    if not target.is_dir():
        raise OutputError(f"{folder} is a file. Name a folder for the report.")
    if Path.cwd().is_relative_to(target):
        raise OutputError(f"{folder} is the folder that you are in. Name another (-o report).")
    if (target / MANIFEST).is_file():
        try:
            ours = set(read_json(target / MANIFEST)["files"])
        except (ValueError, LookupError, TypeError):
            pass
        else:
            return [name for name in _files(target) if name not in ours and name != MANIFEST]
    if any(entry.name not in _DESKTOP_LITTER for entry in target.iterdir()):
        raise OutputError(
            f"{folder} holds files that are not a docimo report, so it was left as it is. "
            "Name a new or empty folder."
        )
    return []


def _files(folder: Path) -> Iterator[str]:
    """Links count as files, and are not followed."""
    for parent, folders, files in os.walk(folder):
        inside = Path(parent).relative_to(folder)
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from ((inside / name).as_posix() for name in files + links)


def _carry(old: Path, new: Path) -> None:
    if not new.exists():
        new.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(old, new, follow_symlinks=False)
    elif not filecmp.cmp(old, new, shallow=False):
        raise OutputError(f"Your file {old} would be overwritten. Move it, or name another folder.")


def zipped(folder: Path) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            archive.write(file, file.relative_to(folder))
    return buffer.getvalue()
