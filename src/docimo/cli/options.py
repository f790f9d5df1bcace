"""The groups of flags that several commands share."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from docimo.domain.errors import InputError

if TYPE_CHECKING:
    from docimo.files.source import Source
    from docimo.library.result import Result

_TABLE_ROWS = 1_000

Column = Annotated[str | None, Parameter(metavar="COL")]
Columns = Annotated[str | None, Parameter(metavar="COLS")]
Switch = Annotated[bool, Parameter(show_default=False)]


@Parameter(name="*", group="Reading")
@dataclass(frozen=True)
class InputFlags:
    """
    Parameters
    ----------
    where
        Keep only matching rows. Repeat it for more columns, or for more values.
    sheet
        The sheet or sheets to read, where a workbook has several tables.
    encoding
        The text encoding, if the detected one is wrong.
    decimal
        The decimal mark, "." or ",", where 1.234 could be read either way.
    dates
        Day or month first, where 03/04/2024 could be read either way.
    keep_totals
        No row is a subtotal or a summary, even if it looks like one.
    """

    where: Annotated[list[str], Parameter(metavar="COL=VALUE", show_default=False)] = field(
        default_factory=list
    )
    sheet: Annotated[str | None, Parameter(metavar="NAMES")] = None
    encoding: Annotated[str | None, Parameter(metavar="NAME")] = None
    decimal: Annotated[Literal[".", ","] | None, Parameter(metavar="MARK", show_choices=False)] = (
        None
    )
    dates: Literal["dmy", "mdy"] | None = None
    keep_totals: Switch = False

    def source(self, files: Sequence[Path]) -> "Source":
        from docimo.files.source import Source

        return Source(
            list(files),
            sheet=self.sheet,
            encoding=self.encoding,
            decimal=self.decimal,
            dates=self.dates,
            keep_totals=self.keep_totals,
        )

    def conditions(self) -> dict[str, list[str]]:
        wanted: dict[str, list[str]] = {}
        for column, value in pairs(self.where, "--where COL=VALUE"):
            wanted.setdefault(column, []).append(value)
        return wanted


@Parameter(name="*", group="Answers")
@dataclass(frozen=True)
class AnswerFlags:
    """
    Parameters
    ----------
    answers
        The columns that hold answers: a list (Q1,Q2) or a range (Q1..Q28).
    counts
        Instead: the columns that hold counts, best first.
    respondents
        Where the counts are percentages, the column with the number of people who answered.
    no_percent
        The counts are of people, although their rows add up to 100.
    question
        In a long or counted table, the column that names the question.
    best
        The best answer of a numeric scale.
    worst
        The worst answer of a numeric scale.
    scale
        Labels from best to worst, or a label set's name. Well-known labels need no flag.
    scale_for
        Another scale for some questions, such as Q8..Q9=10..0. Repeatable.
    na
        Answers, or count columns, that mean "not applicable".
    reverse
        Questions on which the scale's worst end is the good one.
    middle
        Questions whose ideal is the middle, such as workload. They get no score.
    """

    answers: Columns = None
    counts: Columns = None
    respondents: Column = None
    no_percent: Switch = False
    question: Column = None
    best: int | None = None
    worst: int | None = None
    scale: Annotated[str | None, Parameter(metavar="LABELS", allow_leading_hyphen=True)] = None
    scale_for: Annotated[list[str], Parameter(metavar="COLS=SCALE", show_default=False)] = field(
        default_factory=list
    )
    na: Annotated[str | None, Parameter(metavar="CODES", allow_leading_hyphen=True)] = None
    reverse: Columns = None
    middle: Columns = None

    def keywords(self) -> dict[str, Any]:
        """As the library takes them."""
        given = dict(vars(self))
        given["scales"] = dict(pairs(given.pop("scale_for"), "--scale-for COLS=SCALE"))
        given["percent"] = False if given.pop("no_percent") else None
        return given


@Parameter(name="*", group="Output")
@dataclass(frozen=True)
class OutputFlags:
    """
    Parameters
    ----------
    format
        What goes to standard output. CSV and JSON hold every field, unrounded.
    output
        Also write the report to this folder, starting at index.html.
    """

    format: Literal["table", "csv", "json"] | None = "table"
    output: Annotated[Path | None, Parameter(alias="-o")] = None

    def emit(self, result: "Result") -> None:
        """The report goes first, so that a refusal leaves nothing on standard output."""
        page = result.save_report(self.output) if self.output else None
        if self.format == "table":
            sys.stdout.buffer.write(
                f"{result.text(_TABLE_ROWS)}\n".encode(sys.stdout.encoding, "replace")
            )
        elif self.format == "csv":
            result.write_csv(sys.stdout.buffer)
        elif self.format == "json":
            result.write_json(sys.stdout.buffer)
        sys.stdout.flush()
        tell(*result.notes, *([f"The report starts at {page}"] if page else []))


MinAnswers = Annotated[
    int, Parameter(group="Output", help="Results from fewer people are withheld.")
]
Unit = Annotated[
    Columns,
    Parameter(help="The columns that say what is scored. Without them, each file is one unit."),
]


def tell(*notes: str) -> None:
    for note in notes:
        print(note, file=sys.stderr)


def pairs(settings: Sequence[str], form: str) -> list[tuple[str, str]]:
    parts = [setting.partition("=") for setting in settings]
    for name, equals, _ in parts:
        if not equals:
            raise InputError(f"{name!r} lacks an equals sign. Write {form}.")
    return [(name.strip(), value.strip()) for name, _, value in parts]
