"""Opening a file of any kind that docimo reads, after checking that it is what its name says."""

from contextlib import suppress
from pathlib import Path

from docimo.domain.errors import InputError
from docimo.domain.text import suggestion
from docimo.files.delimited import open_delimited
from docimo.files.frames import open_parquet
from docimo.files.memory import require_memory
from docimo.files.source import Source
from docimo.files.table import Table, check_width

MAX_BYTES = 20_000_000_000
_BYTES_AN_SPSS_CELL = 64

_TEXT = "a text file"
_KINDS: dict[str, tuple[tuple[bytes, ...], tuple[str, ...]]] = {
    "a workbook or zip archive": ((b"PK\x03\x04",), (".xlsx", ".xlsm", ".xlsb", ".ods")),
    "an old or password-locked workbook": ((b"\xd0\xcf\x11\xe0",), (".xls",)),
    "a Parquet file": ((b"PAR1",), (".parquet", ".pq")),
    "an SPSS file": ((b"$FL2", b"$FL3"), (".sav", ".zsav")),
    "a PDF": ((b"%PDF",), ()),
    "a compressed file": ((b"\x1f\x8b", b"\x28\xb5\x2f\xfd"), ()),
    "a web page or XML": ((b"<!DOC", b"<!doc", b"<html", b"<HTML", b"<?xml"), ()),
}
"""How each kind of file begins, and the endings under which it is read."""
TABLE_ENDINGS = {".csv", ".tsv", *(ending for _, endings in _KINDS.values() for ending in endings)}


def open_file(path: Path, source: Source) -> list[Table]:
    """A workbook can hold several tables."""
    try:
        _check(path)
        ending = path.suffix.lower()
        if ending in (".parquet", ".pq"):
            return [open_parquet(path)]
        # These two readers take long to import, and most runs need neither.
        if ending in (".sav", ".zsav"):
            from docimo.files.spss import open_spss

            _check_spss(path)
            return [open_spss(path)]
        if ending in (".xlsx", ".xlsm", ".xlsb", ".ods", ".xls"):
            from docimo.files.workbooks import open_workbook

            return open_workbook(path, source.sheet)
        return [open_delimited(path, source.encoding)]
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except MemoryError:
        raise InputError(
            f"{path} needs more memory than is available. Save its table as CSV, or split it up."
        ) from None


def _check_spss(path: Path) -> None:
    """The reader sets memory aside for as many rows as the file declares."""
    import pyreadstat

    # The reader itself says what is wrong with a damaged file.
    with suppress(pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError):
        _, about = pyreadstat.read_sav(path, metadataonly=True, output_format="dict")
        columns = len(about.column_names)
        check_width(columns)
        require_memory((about.number_rows or 0) * columns * _BYTES_AN_SPSS_CELL, path)


def _check(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name the files in it, such as {path / '*.csv'}.")
    if not path.is_file():
        others = path.parent.iterdir() if path.parent.is_dir() else ()
        nearby = sorted(other.name for other in others if other.suffix == path.suffix)
        hint = suggestion(path.name, nearby) if nearby and path.suffix else "Name a file."
        if str(path) == path.stem:
            hint = "If it is a column, join the columns with commas and no spaces: Q1,Q2."
        raise InputError(f"There is no file {path}. {hint}")
    size = path.stat().st_size
    if not size:
        raise InputError(f"{path} is empty. Export the table again.")
    if size > MAX_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_BYTES // 10**9} GB. Split it up.")
    with path.open("rb") as file:
        start = file.read(8)
    found = next((kind for kind, (signs, _) in _KINDS.items() if start.startswith(signs)), _TEXT)
    named = next((k for k, (_, endings) in _KINDS.items() if path.suffix.lower() in endings), _TEXT)
    if found != named:
        endings = (".csv",) if found == _TEXT else _KINDS[found][1]
        remedy = f"rename it to end in {endings[0]}, or " if endings else ""
        raise InputError(
            f"{path} is named as {named}, but looks like {found}. To read it, {remedy}save "
            "its table as CSV."
        )
