"""All the PDFs of a study, with what its other analyses add to them."""

from collections import defaultdict
from collections.abc import Iterator

from docimo.analysis.adjust.adjustment import Adjustment
from docimo.analysis.study.careers import CourseCareers
from docimo.analysis.study.evaluation import Evaluation
from docimo.analysis.study.fair import StudyFair
from docimo.reports import adjust_words
from docimo.reports.adjust import adjusted_table
from docimo.reports.cards import Cards, rows_by
from docimo.reports.figures import rounded
from docimo.reports.folder import file_names
from docimo.reports.pdf import blocks
from docimo.reports.pdf.blocks import Block, Document
from docimo.reports.pdf.course import careers_blocks, fair_blocks
from docimo.reports.pdf.documents import course_documents, department_documents, teacher_documents

Additions = Iterator[tuple[str, list[Block]]]
"""A course or teacher, and blocks for their PDF."""


def study_documents(evaluation: Evaluation, cards: Cards | None) -> list[Document]:
    courses, fair, noun = evaluation.courses, evaluation.fair, evaluation.study.unit_name
    for_course: dict[str, list[Block]] = defaultdict(list)
    for_teacher = dict(_fair(fair)) if fair and fair.taught is not None else {}
    for course, added in (
        *(_fair(fair) if fair and fair.taught is None else ()),
        *(_adjusted(evaluation.adjust, cards) if evaluation.adjust else ()),
        *(_careers(evaluation.careers) if evaluation.careers else ()),
    ):
        for_course[course] += added
    if courses is None or cards is None:
        return [
            Document(
                f"pdf/courses/{stem}.pdf", name, f"those who run this {noun}", for_course[name]
            )
            for name, stem in file_names(for_course).items()
        ]
    return [
        *department_documents(courses, cards.departments),
        *teacher_documents(courses, cards.courses, evaluation.comments, for_teacher, for_course),
        *course_documents(courses, cards.courses, for_course),
    ]


def _fair(fair: StudyFair) -> Additions:
    fairness = fair.fairness
    rows = fairness.keyed(fairness.figures.filter(question=fairness.headline)).drop_nulls("fair")
    for row in rows.iter_rows(named=True):
        yield row[fairness.keys.columns[0]], fair_blocks(row, fairness.spec.noun, fairness.factors)


def _adjusted(adjustment: Adjustment, cards: Cards | None) -> Additions:
    if not adjustment.named:
        return
    scale = adjustment.model.formula.scale
    figures, digits = ("raw", "expected", "adjusted"), adjust_words.digits(scale)
    about = (
        f"Ratings run from {scale.best:g} (best) to {scale.worst:g} (worst). The expected rating "
        f"is the usual one for the same {', '.join(adjustment.factors)}, and the adjusted rating "
        "is what this one would be if those were average. Adjusting for a factor also removes "
        "real differences that go with it."
    )
    named = adjusted_table(adjustment, cards.courses if cards else ())
    for name, runs in rows_by(named, "course").items():
        rows = (
            [str(run["term"] or number)]
            + (["withheld"] * 3 if run["withheld"] else [rounded(run[f], digits) for f in figures])
            for number, run in enumerate(runs, start=1)
        )
        table = blocks.table(["Run"], ["Rating", "Expected", "Adjusted"], rows)
        yield name, [blocks.heading("Adjusted rating"), table, blocks.aside(about)]


def _careers(careers: CourseCareers) -> Additions:
    for row in careers.rows.iter_rows(named=True):
        yield row["course"], careers_blocks(row, careers.years)
