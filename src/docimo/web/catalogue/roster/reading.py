"""Reading a roster. Each row names a course and term, and may name teachers and a student."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl
from django.conf import settings

from docimo.domain.keys import clean
from docimo.domain.text import counted, fold
from docimo.files.reading import Reading
from docimo.web.accounts.addresses import ORDINARY, address_fault
from docimo.web.catalogue.roster.form import COLUMNS

_ADDRESS = r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(?:\.[\w-]+)+"
_LISTED = r'[^\s@,;:<>()\[\]"]+@[^\s@,;:<>()\[\]"]+\.[^\s@,;:<>()\[\]".]+'
"""An address among others, taken whole, so that an odd letter cannot cut it short."""
_LONGEST = {"course": 100, "term": 100, "title": 300, "number": 60, "email": 254}
_LANGUAGES = {
    **dict.fromkeys(("english", "inglese", "englisch", "eng"), "en"),
    **dict.fromkeys(("italian", "italiano", "italienisch", "ita"), "it"),
    **dict.fromkeys(("german", "tedesco", "deutsch", "deu", "ger"), "de"),
}


@dataclass(frozen=True)
class Roster:
    """Names are as the file first spells them. `run` is a row number of `runs`."""

    runs: pl.DataFrame
    """Course, term, title, department, and a `fact NAME` for each fact."""
    people: pl.DataFrame
    """Email, name, number, language."""
    teachings: pl.DataFrame | None
    """Run and email. None where the file has no such column."""
    enrolments: pl.DataFrame | None
    notes: list[str]


class _Rows:
    """The cleaned cells, with the means to name a faulty one."""

    def __init__(self, reading: Reading, columns: Mapping[str, str]) -> None:
        self._reading, self._columns = reading, columns
        self._raw = reading.collect(list(columns.values()))
        absent = {key: pl.lit(None, pl.String) for key in COLUMNS if key not in columns}
        cells = pl.DataFrame(clean(self._raw[name]).alias(key) for key, name in columns.items())
        self.cells = cells.with_columns(**absent).with_row_index("row")

    def refuse(self, faulty: pl.Expr, key: str, problem: str) -> None:
        found = self.cells.filter(faulty)
        if found.height:
            more = f" The same holds for {counted(found.height - 1, 'other row')}."
            text = problem.format(**found.row(0, named=True)) + more * (found.height > 1)
            raise self._reading.fault(self._raw, found["row"][0], self._columns[key], text)

    def refuse_undeliverable(self, addresses: pl.Expr, key: str) -> None:
        """`addresses` gives each row's address, or its list of them."""
        found = self.cells.select("row", address=addresses)
        if found["address"].dtype == pl.List:
            found = found.explode("address")
        unusual = found.filter(~pl.col("address").str.contains(f"^{ORDINARY}$"))
        for row, address in unusual.unique("address", keep="first", maintain_order=True).rows():
            if fault := address_fault(address):
                text = f"mail cannot be sent to {address!r}. {fault}"
                raise self._reading.fault(self._raw, row, self._columns[key], text)

    def refuse_clash(self, key: str, within: Sequence[str], whose: str) -> None:
        first = pl.col(key).drop_nulls().first().over(within)
        known = pl.all_horizontal(pl.col(within).is_not_null())
        self.refuse(
            known & (pl.col(key) != first), key, f"an earlier row says otherwise for {whose}."
        )


def read_roster(
    reading: Reading,
    columns: Mapping[str, str],
    one_term: str,
    facts: Sequence[str],
    known_numbers: Mapping[str, str],
) -> Roster:
    """`known_numbers` gives the address of each student number that is already on record."""
    kept = {f"fact {name}": name for name in facts}
    rows = _Rows(reading, {**columns, **kept})
    for key in ("course", "term"):
        if key in columns:
            rows.refuse(pl.col(key).is_null(), key, "it is empty. Fill it in, or delete the row.")
    for key in rows.cells.columns[1:]:
        most = 2_000 if key.startswith("teacher") else _LONGEST.get(key, 200)
        rows.refuse(pl.col(key).str.len_chars() > most, key, f"it has over {most} characters.")
    rows.cells = rows.cells.with_columns(pl.col("term").fill_null(" ".join(one_term.split())))
    rows.cells = rows.cells.with_columns(
        _one_spelling(rows.cells[key]) for key in ("course", "term", "department")
    ).with_columns(run=pl.col("row").min().over("course", "term").rank("dense").cast(pl.Int64) - 1)
    for key in ("department", *kept):
        rows.refuse_clash(key, ["run"], "{course!r}")
    described = pl.col("course", "term", "title", "department", *kept)
    runs = rows.cells.group_by("run").agg(described.drop_nulls().first()).sort("run")

    notes: list[str] = []
    students = _students(rows, known_numbers, notes) if {"email", "number"} & {*columns} else None
    teachers = _teachers(rows) if "teachers" in columns else None
    nobody = rows.cells.select("email", "name", "number", "language").clear()
    named = pl.concat([nobody, *(p for p in (teachers, students) if p is not None)], how="diagonal")
    people = named.group_by("email", maintain_order=True).agg(
        pl.col("name", "number", "language").drop_nulls().first()
    )
    pairs = [None if p is None else p.select("run", "email").unique() for p in (teachers, students)]
    return Roster(runs.drop("run"), people, pairs[0], pairs[1], [reading.account(), *notes])


def _one_spelling(names: pl.Series) -> pl.Series:
    first: dict[str, str] = {}
    distinct = names.drop_nulls().unique(maintain_order=True)
    return names.replace({name: first.setdefault(fold(name), name) for name in distinct})


def _students(rows: _Rows, known_numbers: Mapping[str, str], notes: list[str]) -> pl.DataFrame:
    email, number, language = pl.col("email"), pl.col("number"), pl.col("language")
    one_address = f"^(?:[^@<]*<|mailto:)?({_ADDRESS})>?$"
    rows.refuse(~email.str.contains(one_address), "email", "{email!r} is not an e-mail address.")
    if respelt := rows.cells.filter(email != email.str.to_lowercase())["email"].n_unique():
        notes.append(f"Put {counted(respelt, 'address')} in small letters.")
    language = language.str.to_lowercase().str.extract(r"^(\w+?)(?:[-_ ]|$)").replace(_LANGUAGES)
    rows.cells = rows.cells.with_columns(
        email.str.extract(one_address).str.to_lowercase(),
        number.str.to_uppercase().str.replace(r"^(\d+)\.0$", "${1}"),
        pl.when(language.is_in(list(dict(settings.LANGUAGES)))).then(language),
    )
    rows.refuse_undeliverable(email, "email")
    rows.refuse_clash("email", ["number"], "the student number {number}")
    rows.refuse_clash("number", ["email"], "{email}")
    in_file = pl.when(number.is_not_null()).then(email.drop_nulls().first().over("number"))
    on_record = number.replace_strict(known_numbers, default=None, return_dtype=pl.String)
    rows.cells = rows.cells.with_columns(email=pl.coalesce(email, in_file, on_record))
    unknown = "no e-mail address is known for the student {number}. Add one, so they can sign in."
    rows.refuse(email.is_null() & number.is_not_null(), "number", unknown)
    nameless = "{name!r} has neither an e-mail address nor a student number."
    rows.refuse(email.is_null() & pl.col("name").is_not_null(), "name", nameless)
    students = rows.cells.drop_nulls("email").select("run", "email", "name", "number", "language")
    if repeated := students.height - students.n_unique(["run", "email"]):
        notes.append(f"Merged {counted(repeated, 'row')} that repeat an enrolment.")
    return students


def _teachers(rows: _Rows) -> pl.DataFrame:
    cell = pl.col("teachers")
    addresses = cell.str.to_lowercase().str.replace_all("[/|]", " ").str.extract_all(_LISTED)
    whole = addresses.list.len() == cell.str.count_matches("@", literal=True).clip(1)
    rows.refuse(~whole, "teachers", "{teachers!r} is not one or more e-mail addresses.")
    rows.refuse_undeliverable(addresses, "teachers")
    lacking = cell.is_null() & pl.col("teacher_names").is_not_null()
    rows.refuse(lacking, "teachers", "it is empty. Add the address of {teacher_names}.")
    cells = rows.cells.drop_nulls("teachers").unique(
        ["run", "teachers", "teacher_names"], maintain_order=True
    )
    found = [
        (run, email, name)
        for run, emails, names in cells.select("run", addresses, "teacher_names").iter_rows()
        for email, name in zip(emails, _names(names or "", len(emails)), strict=True)
    ]
    schema = {"run": pl.Int64, "email": pl.String, "name": pl.String}
    return pl.DataFrame(found, schema=schema, orient="row")


def _names(cell: str, teachers: int) -> list[str | None]:
    """Names that cannot be paired with their addresses are left out."""
    for parts in ([cell], re.split(r"[;|/]", cell), cell.split(",")):
        if len(parts) == teachers:
            return [part.strip()[:200] or None for part in parts]
    return [None] * teachers
