"""The blocks that report.typ can lay out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from docimo.domain.scales import Question, Scale
from docimo.domain.text import counted
from docimo.reports.figures import answer_colours, rounded, whole_percents

Block = dict[str, Any]
Row = Mapping[str, Any]


@dataclass(frozen=True)
class Document:
    path: str
    title: str
    audience: str
    blocks: Sequence[Block]


def heading(words: str, level: int = 3) -> Block:
    return {"kind": "heading", "level": level, "text": words}


def lead(parts: Sequence[str]) -> Block:
    return {"kind": "lead", "parts": parts}


def text(words: str) -> Block:
    return {"kind": "text", "text": words}


def aside(*words: str | None, between: str = " ") -> Block:
    return {"kind": "aside", "text": between.join(filter(None, words))}


def bullets(items: Iterable[str]) -> Block:
    return {"kind": "list", "items": list(items)}


def table(texts: Sequence[str], numbers: Sequence[str], rows: Iterable[Sequence[object]]) -> Block:
    """The columns of text come first, and the first of them takes the spare width."""
    columns = [
        {"name": name, "wide": place == 0, "number": place >= len(texts)}
        for place, name in enumerate([*texts, *numbers])
    ]
    return {"kind": "table", "columns": columns, "cells": [cell for row in rows for cell in row]}


SCORE_COLUMNS = ("Answers", "Score", "", "Range")


def score_cells(row: Row) -> list[object]:
    if row["sdi"] is None:
        return [rounded(row["n"] or None), "withheld", "", ""]
    track = {"at": row["sdi"], "low": row["sdi_low"], "high": row["sdi_high"]}
    return [rounded(row["n"]), rounded(row["sdi"]), track, _range(row)]


def questions(
    asked: Sequence[Question], scores: Mapping[str, Row], benchmark: Mapping[str, Row], whose: str
) -> list[Block]:
    return [
        _question(question, scores[question.name], benchmark.get(question.name), whose)
        for question in asked
        if question.name in scores
    ]


def _question(question: Question, row: Row, other: Row | None, whose: str) -> Block:
    block = {"kind": "question", "title": question.title, "bar": []}
    answers = counted(row["n"], "answer")
    if row["withheld"]:
        return block | {"note": f"Withheld: {answers if row['n'] else 'too few answers'}."}
    scale = question.scale
    colours = answer_colours(scale.points, scale.ideal_in_middle)
    notes = [answers, row.get("divided") and "divided class"]
    notes.append(other and other["sdi"] is not None and f"{whose} {rounded(other['sdi'])}")
    return block | {
        "bar": _bar(row["counts"], scale),
        "benchmark": _bar(other["counts"], scale, False) if other and other["counts"] else [],
        "legend": [
            {"fill": fill, "label": f"{label}\u00a0({count:,})"}
            for label, count, (fill, _) in zip(scale.labels, row["counts"], colours, strict=True)
        ],
        "score": rounded(row["sdi"]) if question.scored else "",
        "range": f"({_range(row)}), {row['letter']}" if question.scored else "The middle is ideal.",
        "note": " · ".join(filter(None, notes)),
    }


def _bar(counts: Sequence[int], scale: Scale, labelled: bool = True) -> list[Block]:
    colours = answer_colours(scale.points, scale.ideal_in_middle)
    return [
        {
            "count": count,
            "fill": fill,
            "ink": ink,
            "label": f"{share}%" if labelled and share >= 7 else "",
        }
        for count, share, (fill, ink) in zip(counts, whole_percents(counts), colours, strict=True)
        if count
    ]


def _range(row: Row) -> str:
    return f"{rounded(row['sdi_low'])}–{rounded(row['sdi_high'])}"
