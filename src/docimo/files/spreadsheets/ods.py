"""The outlines of an .ods workbook, whose cells hold the text that they show beside their value."""

import re
from pathlib import Path
from xml.parsers import expat

import polars as pl

from docimo.files.spreadsheets.archive import Archive, Attributes
from docimo.files.spreadsheets.formats import PERCENT
from docimo.files.spreadsheets.outline import FORMATS, Merge, Outline

_CELLS = ("table:table-cell", "table:covered-table-cell")
_RUNS = pl.Schema([*FORMATS.items(), ("rows", pl.Int64), ("columns", pl.Int64)])
_CODE = re.compile(r"0[0-9][^.,]*|[^\W\d]\S*|[0-9]+(?:[-/][0-9]+)+")
"""A number that is shown with leading zeros, with a prefix, or with marks between its digits."""


def outlines(path: Path) -> list[Outline]:
    survey, parser = _Survey(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = survey.start, survey.end
    parser.CharacterDataHandler = survey.text
    with Archive(path) as archive, archive.part("content.xml") as file:
        while block := file.read(1 << 20):
            parser.Parse(block)
    parser.Parse(b"", True)
    return survey.sheets


class _Survey:
    """Follows the parser through the sheets. One element can stand for a run of equal cells."""

    def __init__(self) -> None:
        self.sheets: list[Outline] = []
        self._runs: list[tuple[int, int, str, int, int]] = []
        self._cell: Attributes = {}
        self._shown = ""
        self._row = self._rows = self._column = self._characters = 0

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag in _CELLS:
            self._cell, self._characters = attributes, 0
        elif tag == "text:p":
            self._shown = ""  # A comment's paragraphs come before the cell's own.
        elif tag == "text:s":
            self._characters += int(attributes.get("text:c", 1))
        elif tag == "table:table-row":
            self._rows, self._column = int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag == "table:table":
            self.sheets.append(Outline(attributes.get("table:name", "")))
            self._row, self._runs = 0, []

    def text(self, text: str) -> None:
        self._shown = (self._shown + text)[:100]
        self._characters += len(text)

    def end(self, tag: str) -> None:
        if tag in _CELLS:
            self._end_cell(self.sheets[-1], self._cell)
        elif tag == "table:table-row":
            self._row += self._rows
        elif tag == "table:table":
            # The runs are expanded only once the sheet is known to be within the limits.
            formats = pl.LazyFrame(self._runs, _RUNS, orient="row")
            for start, length in (("row", "rows"), ("column", "columns")):
                places = pl.int_ranges(start, pl.col(start) + pl.col(length))
                formats = formats.with_columns(places).explode(start, empty_as_null=False)
            self.sheets[-1].formats = formats.select(FORMATS.names())

    def _end_cell(self, sheet: Outline, cell: Attributes) -> None:
        row, column = self._row, self._column
        columns = int(cell.get("table:number-columns-repeated", 1))
        self._column += columns
        down = int(cell.get("table:number-rows-spanned", 1))
        across = int(cell.get("table:number-columns-spanned", 1))
        if down > 1 or across > 1:
            sheet.merges.append(Merge(row, column, row + down - 1, column + across - 1))
        if not ("office:value-type" in cell or "office:value" in cell or "table:formula" in cell):
            return
        sheet.height, sheet.width = row + self._rows, max(sheet.width, self._column)
        sheet.values += self._rows * columns
        characters = self._characters + len(cell.get("office:string-value", ""))
        sheet.characters += self._rows * columns * characters
        if format := _format(cell, self._shown.strip()):
            self._runs.append((row, column, format, self._rows, columns))


def _format(cell: Attributes, shown: str) -> str | None:
    """A format that gives this cell's text, if that is a percentage or a code."""
    kind, value = cell.get("office:value-type"), cell.get("office:value", "")
    if kind == "percentage":
        return PERCENT
    if kind != "float" or shown == value or not value.isdecimal() or not _CODE.fullmatch(shown):
        return None
    digits = [place for place, character in enumerate(shown) if character.isdecimal()]
    own = digits[-len(value) :]
    if "".join(shown[place] for place in own) != value:
        return None
    return "".join("0" if place in own else f"\\{c}" for place, c in enumerate(shown))
