"""SurveyMonkey: a question stands above its first column, and a grid's rows stand below it."""

from collections import Counter

import polars as pl

from docimo.domain.text import fold
from docimo.files.header import filled
from docimo.files.layouts.head import WHOLE, Head
from docimo.files.layouts.layout import TAG, Layout, without_html

# The respondent, the collector, two times, an IP address, an e-mail address, two names, own data.
_OWN_COLUMNS = 9
_COLLECTOR = 1


def surveymonkey(head: Head) -> Layout | None:
    second = head.row(0)
    two_rows = bool(second) and not filled(second[:1])
    if head.is_named(0, "respondentid"):
        if not ((two_rows and filled(second)) or head.is_named(_COLLECTOR, "collectorid")):
            return None
        private = head.places(
            "respondentid startdate enddate ipaddress emailaddress firstname lastname "
            "customdata customdata1"
        )
        collector = head.places("collectorid")
    elif _has_own_columns(head):
        private = [place for place in range(_OWN_COLUMNS) if place != _COLLECTOR]
        collector = [_COLLECTOR]
    else:
        return None
    question, parts = "", []
    padded = [*(second if two_rows else ()), *[""] * len(head.header)]
    for top, row in zip(head.header, padded, strict=False):
        question = without_html(top) or question
        is_only_column = fold(row) in ("response", "open-endedresponse")
        parts.append((question, without_html(row) if filled([row]) and not is_only_column else ""))
    uses = Counter(row for _, row in parts)
    full = [" – ".join(filter(None, part)) for part in parts]
    return Layout(
        [
            row if row and uses[row] == 1 else whole
            for (_, row), whole in zip(parts, full, strict=True)
        ],
        "SurveyMonkey",
        header_rows=1 + two_rows,
        wording=full,
        private=private,
        bookkeeping=collector,
        tidy=_plain_text,
    )


def _has_own_columns(head: Head) -> bool:
    second = head.row(0)
    return (
        filled(head.header[:_OWN_COLUMNS]) == _OWN_COLUMNS
        and filled(second) > 0
        and not filled(second[:_OWN_COLUMNS])
        and all(head.holds(place, WHOLE) for place in (0, _COLLECTOR))
        and all(head.holds_moments(place) for place in (2, 3))
    )


def _plain_text(cells: pl.Expr) -> pl.Expr:
    # A point of a scale may have its number on a second line: "Very clear<br>5".
    cells = cells.str.replace(r"(?i)^(.*\S)\s*<br\s*/?>\s*(-?\d+)\s*$", "${1} (${2})")
    return cells.str.replace_all(TAG, " ").str.replace_many(
        {"&nbsp;": " ", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&amp;": "&"}
    )
