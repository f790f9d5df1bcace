"""`docimo.init`: a study file proposed from the files' own columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from docimo.analysis.proposal.study import propose_study
from docimo.analysis.study.account import FileAccount
from docimo.domain.errors import InputError, OutputError
from docimo.files.source import Source
from docimo.reports.account import account_text

File = str | PathLike[str]


@dataclass(frozen=True)
class Proposal:
    path: Path
    text: str
    to_fill_in: tuple[str, ...]
    """The settings that only the user can know. `report` refuses until they are filled in."""
    notes: tuple[str, ...]
    files: tuple[FileAccount, ...]
    """What became of every column."""

    def table(self) -> str:
        """The same, as a short table for each file."""
        return "\n\n".join(map(account_text, self.files))


def init(files: File | Sequence[File] | Source, output: File = "study.toml") -> Proposal:
    """Look at the files, and write a commented study file. It never replaces an earlier one."""
    source, path = files if isinstance(files, Source) else Source(files), Path(output)
    if path.exists() and (path.is_dir() or path.stat().st_size):
        raise OutputError(f"{path} already exists. Name a new study file (-o other.toml).")
    given: Any = source.data
    if not given:
        raise InputError("Name the files to look at.")
    paths = [Path(file) for file in (given if isinstance(given, list | tuple) else [given])]
    study = propose_study(source, paths, path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(study.text, encoding="utf-8")
    except OSError as error:
        raise OutputError(f"{path} cannot be written: {error.strerror}.") from error
    return Proposal(path, study.text, study.to_fill_in, study.notes, study.files)
