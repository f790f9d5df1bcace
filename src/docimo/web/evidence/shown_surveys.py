"""Choosing, for each earlier run, between the uploaded survey and the one that was published."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple

from docimo.web.campaigns.models import Campaign
from docimo.web.evidence.ledger import Ledger
from docimo.web.evidence.models import Published, Survey, SurveyRun
from docimo.web.repeats import Basis, conflicts, people_changed

Cells = list[list[Any]]
"""Teacher, question and counts, as in `SurveyRun.counts`."""
Shared = Callable[[Mapping[str, str]], Collection[str]]
"""Which questions of a survey's `shapes` the campaign continues."""


class ShownRun(NamedTuple):
    course: int
    term: int
    teachers: dict[str, str]
    enrolled: int | None
    cells: Cells


def runs_to_show(campaign: Campaign, shared: Shared, ledger: Ledger) -> Iterator[ShownRun]:
    """The runs before the campaign's term, each from the last survey that can show it."""
    uploaded: dict[tuple[int, int], tuple[Survey, ShownRun]] = {}
    for survey in Survey.objects.order_by("pk"):
        questions = shared(survey.shapes)
        for run in survey.runs.filter(term__place__lt=campaign.term.place) if questions else ():
            if cells := _visible(run.counts, questions, campaign.min_answers):
                shown = ShownRun(run.course_id, run.term_id, run.teachers, run.enrolled, cells)
                uploaded[run.course_id, run.term_id] = survey, shown
    present = set(SurveyRun.objects.values_list("course", "term"))
    for survey, new in uploaded.values():
        entry = _too_close(new, survey, present, ledger)
        if entry is None:
            yield new
            continue
        earlier = entry.figures
        cells = _visible(earlier["cells"], shared(earlier["shapes"]), campaign.min_answers)
        if ledger.hold_back(entry, survey.corrects, fits=bool(cells)):
            yield new._replace(
                teachers=earlier["teachers"], enrolled=earlier["enrolled"], cells=cells
            )


def _visible(cells: Cells, questions: Collection[str], min_answers: int) -> Cells:
    return [
        [teacher, question, counts]
        for teacher, question, counts in cells
        if question in questions and sum(counts[:-1]) >= min_answers
    ]


def _too_close(
    new: ShownRun, survey: Survey, present: set[tuple[int, int]], ledger: Ledger
) -> Published | None:
    """The entry that keeps the run from being shown. Without one, the ledger notes the run."""
    entries = [
        entry
        for entry in ledger.of_course(new.course)
        if entry.term_id == new.term
        or ((new.course, entry.term_id) not in present and _has_moved(entry.figures["cells"], new))
    ]
    if any(entry.term_id == new.term and entry.figures["cells"] == new.cells for entry in entries):
        return None
    others = [entry for entry in entries if not _is_relabelled(entry.figures["cells"], new.cells)]
    earlier = [_basis(entry.figures["cells"]) for entry in others]
    if close := conflicts(_basis(new.cells), earlier, ledger.needed(entries)):
        return others[close[-1]]
    figures = {"teachers": new.teachers, "enrolled": new.enrolled, "cells": new.cells}
    ledger.add(new.course, figures | {"shapes": survey.shapes}, term=new.term)
    return None


def _basis(cells: Cells) -> Basis:
    """Each cell, each question over all teachers, and the size of the largest question.

    The last two still compare when a file names the teachers or the questions otherwise.
    """
    basis: dict[Any, Counter[Any]] = {}
    for teacher, question, counts in cells:
        basis[teacher, question] = _answers(counts)
    questions = _by_question(cells)
    basis |= questions.items()
    basis[None] = Counter(students=max(answers.total() for answers in questions.values()))
    return basis


def _by_question(cells: Cells) -> dict[str, Counter[Any]]:
    questions: dict[str, Counter[Any]] = defaultdict(Counter)
    for _, question, counts in cells:
        questions[question] += _answers(counts)
    return questions


def _answers(counts: list[int]) -> Counter[Any]:
    return Counter(dict(zip([*range(len(counts) - 1), "not applicable"], counts, strict=True)))


def _is_relabelled(earlier: Cells, new: Cells) -> bool:
    """Whether all the cells of one are in the other, under any name and in either direction."""
    one, other = (
        Counter((*min(counts[:-1], counts[-2::-1]), counts[-1]) for *_, counts in cells)
        for cells in (earlier, new)
    )
    return one <= other or other <= one


def _has_moved(earlier: Cells, new: ShownRun) -> bool:
    """Whether a run that is gone from its term seems to be `new`, with a few students changed."""
    before, after = _by_question(earlier), _by_question(new.cells)
    pairs = [(before[question], after[question]) for question in before.keys() & after.keys()]
    return bool(pairs) and all(
        one <= other or other <= one or people_changed(one, other) == 1 for one, other in pairs
    )
