"""The raw data of evasys, in which the names are the teacher's."""

import polars as pl

from docimo.files.layouts.head import WHOLE, Head
from docimo.files.layouts.layout import Layout

_LEADING = (
    *("teilbereich", "anrede", "titel", "vorname", "nachname", "lehrveranstaltung", "kennung"),
    *("studiengang", "raum", "lehrveranstaltungsart", "teilnehmer", "sekundärdozenten"),
    *("periode", "bogen"),
)


def evasys(head: Head) -> Layout | None:
    german = head
    if len(head.places("teilbereich anrede nachname lehrveranstaltung kennung")) < 4:
        if not _has_own_columns(head):
            return None
        german = Head([*_LEADING, *head.header[len(_LEADING) : -1], "datensatz-ursprung"], [])
    return Layout(
        head.header,
        "evasys",
        private=german.places("bogen zeitstempel timestamp"),
        bookkeeping=german.places(
            "anrede studiengang raum lehrveranstaltungsart sekundärdozenten datensatz-ursprung"
        ),
        tidy=_without_images,
    )


def _has_own_columns(head: Head) -> bool:
    """The last column says whether a sheet came on paper or online."""
    return (
        len(head.header) > len(_LEADING) + 1
        and head.holds(len(head.header) - 1, "[PO]")
        and head.holds(_LEADING.index("nachname"), r"\D+")
        and all(head.holds(_LEADING.index(name), WHOLE) for name in ("teilnehmer", "bogen"))
    )


def _without_images(cells: pl.Expr) -> pl.Expr:
    return cells.replace(["[BILD]", "[IMAGE]"], [None, None])
