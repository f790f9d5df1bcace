"""SPSS files, with their value labels, question wording and declared missing codes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl
import pyreadstat

from docimo.domain.errors import InputError
from docimo.domain.keys import clean
from docimo.files.frames import open_frame
from docimo.files.table import Table

_MISSING = "N/A"


def open_spss(path: Path) -> Table:
    try:
        # Without user_missing, "not applicable" could not be told from a skipped answer.
        frame, about = pyreadstat.read_sav(path, user_missing=True, output_format="polars")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"{path} is not a whole SPSS file. Export or copy it again.") from error
    columns, codes = [], {}
    for cells in pl.DataFrame(frame).get_columns():
        missing: list[Any] = about.missing_ranges.get(cells.name, [])
        labels: dict[Any, str] = {
            code: " ".join(label.split())
            for code, label in about.variable_value_labels.get(cells.name, {}).items()
            if not any(span["lo"] <= code <= span["hi"] for span in missing)
        }
        text, own_codes = _as_text(cells, labels, missing)
        columns.append(text)
        if own_codes:
            codes[cells.name] = own_codes
    table = open_frame(pl.DataFrame(columns), str(path), path.stem)
    wording = {name: text for name, text in about.column_names_to_labels.items() if text}
    return replace(table, wording={**table.wording, **wording}, codes=codes)


def _as_text(
    cells: pl.Series, labels: Mapping[Any, str], missing: Sequence[Mapping[str, Any]]
) -> tuple[pl.Series, dict[str, str]]:
    """A column that is labelled throughout becomes its labels, and any other keeps its codes."""
    if not labels and not missing:
        return cells, {}
    absent = pl.repeat(False, len(cells), eager=True)
    for span in missing:
        absent |= ((cells >= span["lo"]) & (cells <= span["hi"])).fill_null(False)
    text, codes = clean(cells), {}
    if labels and set(cells.filter(~absent).drop_nulls().unique()) <= set(labels):
        written = clean(pl.Series(list(labels)))
        text = text.replace(written, list(labels.values()))
        codes = dict(zip(labels.values(), written, strict=True))
    return text.set(absent, _MISSING), codes
