"""Reading and keeping an earlier year's survey."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from docimo.analysis.questionnaire import AnswerSpec
from docimo.analysis.study.keys import study_keys
from docimo.analysis.tallying import tally_answers
from docimo.analysis.withholding import MIN_ANSWERS, shown_only
from docimo.domain.errors import InputError
from docimo.domain.scales import Question
from docimo.domain.tally import Tally
from docimo.domain.text import counted, fold, quoted
from docimo.files.reading import Reading
from docimo.web.ballots.ballot import WHOLE_COURSE
from docimo.web.catalogue.models import Teaching, Term
from docimo.web.catalogue.terms import add_terms
from docimo.web.evidence.matching import courses_named, teachers_named
from docimo.web.evidence.models import Survey, SurveyRun
from docimo.web.evidence.outcome import Outcome
from docimo.web.questionnaires.definition import Definition

Matched = Mapping[str, tuple[str, bool]]
"""As from `QuestionsForm.continues`."""
_SPEC = ("answers", "counts", "respondents", "question", "best", "worst", "scale", "na", "middle")


def tally_survey(reading: Reading, choice: Mapping[str, Any]) -> Tally:
    """Keyed by course, term, teacher and enrolment."""
    given = {key: choice[key] for key in _SPEC if choice.get(key) not in ("", None)}
    spec = AnswerSpec(**given, percent=False if choice.get("no_percent") else None)
    named = {key: choice[key] or None for key in ("term", "teacher", "enrolment")}
    tally = tally_answers(reading, spec, [choice["course"]], [*filter(None, named.values())])
    keys = study_keys(tally.keys, [choice["course"]], **named)
    if choice["term"] and keys["term"].has_nulls():
        raise InputError(f"The column {choice['term']!r} is empty in some rows. Fill it in.")
    keys = keys.with_columns(keys["term"].fill_null(choice["one_term"]))
    sizes = keys["enrolment"].cast(pl.Int32, strict=False).alias("enrolment")
    by_run = pl.col("enrolment").n_unique().over("course", "term").max()
    if sizes.null_count() > keys["enrolment"].null_count() or keys.select(by_run).item() > 1:
        raise InputError(f"{choice['enrolment']!r} must hold one whole number for each course run.")
    return tally.with_keys(keys.with_columns(sizes.clip(0)))


def read_survey(
    tally: Tally,
    name: str,
    matched: Matched,
    definition: Definition,
    notes: list[str],
    corrects: bool = False,
) -> Outcome:
    continues = {question: key for question, (key, _) in matched.items()}
    _check_fit(tally.questions, continues, definition)
    courses = courses_named(tally.keys["course"], notes)
    teachers = teachers_named(tally.keys["teacher"].drop_nulls(), notes)
    runs = _runs(shown_only(tally, MIN_ANSWERS), matched, courses, teachers)
    if not runs:
        raise InputError(f"No course has {MIN_ANSWERS} answers to any of these questions.")
    terms = sorted({term for _, term in runs})
    known = {fold(name) for name in Term.objects.values_list("name", flat=True)}
    if new := [term for term in terms if fold(term) not in known]:
        notes.append(f"New terms: {quoted(new, 12)}. Check their order under Courses, Terms.")

    def save() -> None:
        calendar = add_terms(terms)
        Survey.objects.filter(name=name).delete()
        shapes = {key: definition.shapes[key] for key in continues.values()}
        survey = Survey.objects.create(name=name, shapes=shapes, corrects=corrects)
        staff = _staff(terms, calendar)
        rows = []
        for (course, term_name), run in runs.items():
            term = calendar[fold(term_name)]
            row = SurveyRun(survey=survey, course_id=course, term=term, enrolled=run["enrolled"])
            row.teachers = run["teachers"] or staff.get((course, term.pk), {})
            row.counts = run["counts"]
            rows.append(row)
        SurveyRun.objects.bulk_create(rows, 500)

    summary = f"{counted(len(runs), 'course run')} in {counted(len(terms), 'term')}"
    return Outcome(f"{summary}, on {counted(len(continues), 'question')}", notes, save)


def _check_fit(
    questions: tuple[Question, ...], continues: Mapping[str, str], definition: Definition
) -> None:
    if len(set(continues.values())) < len(continues):
        raise InputError("Two of the file’s questions are matched with the same question.")
    if not definition.is_continued_by(continues.values()):
        scored = sum(item.ideal != "middle" for item in definition.scales.values())
        raise InputError(
            f"Match at least half of the questionnaire’s {scored} scored questions, or choose "
            "another questionnaire. With fewer, the overall scores could not be compared."
        )
    for question in (question for question in questions if question.name in continues):
        item = definition.scales[continues[question.name]]
        if question.scale.points != len(item.options):
            raise InputError(
                f"{question.name!r} has {question.scale.points} points and {item.key!r} has "
                f"{len(item.options)}, so their answers cannot be compared."
            )
        if question.scale.ideal_in_middle and item.ideal != "middle":
            raise InputError(f"{question.name!r} has its ideal in the middle, unlike {item.key!r}.")


def _runs(
    tally: Tally,
    matched: Matched,
    courses: Mapping[str, int],
    teachers: Mapping[str, tuple[str, str]],
) -> dict[tuple[int, str], dict[str, Any]]:
    runs: dict[tuple[int, str], dict[str, Any]] = {}
    keys = tally.keys.rows()
    for place, question in enumerate(tally.questions):
        if question.name not in matched:
            continue
        short_name, turned = matched[question.name]
        table = tally.counts[place][:: -1 if turned else 1].T.tolist()
        columns = zip(keys, table, tally.not_applicable[place].tolist(), strict=True)
        for (code, term, teacher, enrolled), counts, unsure in columns:
            if code in courses and any(counts):
                empty = {"teachers": {}, "counts": [], "enrolled": enrolled}
                run = runs.setdefault((courses[code], term), empty)
                key, name = teachers.get(teacher, (str(WHOLE_COURSE), ""))
                run["teachers"] |= {key: name} if name else {}
                run["counts"].append([key, short_name, [*counts, unsure]])
    return runs


def _staff(terms: list[str], calendar: Mapping[str, Term]) -> dict[tuple[int, int], dict[str, str]]:
    """Where the file names no teachers, the roster's count."""
    staff: dict[tuple[int, int], dict[str, str]] = {}
    teachings = Teaching.objects.filter(run__term__in=[calendar[fold(term)] for term in terms])
    for teaching in teachings.select_related("run", "person"):
        own = staff.setdefault((teaching.run.course_id, teaching.run.term_id), {})
        own[str(teaching.person_id)] = str(teaching.person)
    return staff
