"""Qualtrics, whose own columns have the same names in every language."""

from collections import Counter
from collections.abc import Sequence

import polars as pl

from docimo.domain.text import fold
from docimo.files.layouts.head import Head
from docimo.files.layouts.layout import Layout, text_at, without_html

_LEGACY = ["v1", "v2", "v3", "responseid"]


def qualtrics(head: Head) -> Layout | None:
    second = head.row(0)
    legacy = [fold(name) for name in (*head.header[:3], *second[:1])] == _LEGACY
    has_ids = any("ImportId" in cell for cell in head.row(1))
    if not (legacy or has_ids or len(head.places("startdate status responseid")) == 3):
        return None
    if legacy:
        head = Head([*second[:10], *head.header[10:]], head.below)
    worded = legacy or has_ids or any(fold(cell) == "startdate" for cell in second)
    status = [text_at(place) for place in head.places("status distributionchannel")]

    def marked(bit: int, words: str) -> pl.Expr:
        # Status is a set of flags: 9 is a preview that was also taken for spam.
        coded = [column.cast(pl.Float64, strict=False) for column in status]
        return pl.any_horizontal(
            False,
            *(code.cast(pl.Int64, strict=False) & bit > 0 for code in coded),
            *(column.str.contains(f"(?i){words}") for column in status),
        )

    return Layout(
        head.header,
        "Qualtrics",
        header_rows=1 + worded + has_ids,
        wording=_without_shared_stem(second) if worded else (),
        private=head.places(
            "startdate enddate recordeddate responseid ipaddress duration(inseconds) name "
            "durationinseconds recipientlastname recipientfirstname recipientemail emailaddress "
            "externalreference externaldatareference locationlatitude locationlongitude "
            "locationaccuracy"
        ),
        bookkeeping=head.places(
            "status progress finished distributionchannel userlanguage responseset"
        ),
        set_aside={
            "preview": marked(1, "preview|vorschau|anteprima"),
            "test response": marked(2, "test|prova"),
            "spam": marked(8, "spam"),
        },
        not_applicable=r"-\d+",
    )


def _without_shared_stem(wording: Sequence[str]) -> list[str]:
    """A grid repeats its long instruction before each row: "Please rate … - Row"."""
    parts = [without_html(text).rpartition(" - ") for text in wording]
    uses = Counter(stem for stem, _, _ in parts)
    return [
        row if uses[stem] > 1 and len(stem) > 60 else stem + dash + row for stem, dash, row in parts
    ]
