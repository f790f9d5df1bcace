"""A department's PDF."""

from collections.abc import Mapping

from docimo.domain.outline import Outline
from docimo.domain.text import counted, plural
from docimo.reports import sentences
from docimo.reports.figures import percent, rounded
from docimo.reports.pdf import blocks
from docimo.reports.pdf.blocks import Block, Row
from docimo.reports.pdf.course import how_to_read

HEAD = "the head of this department"


def department_blocks(
    outline: Outline, department: Row, university: Mapping[str, Row]
) -> list[Block]:
    total, cards = department["scores"][outline.headline], department["cards"]
    people = [card["n"] for card in cards if not card["withheld"]]
    opening = (
        f"Student feedback on {counted(len(people), outline.noun)} comes to ",
        f"{rounded(total['sdi'])} out of 100",
        f", from {counted(sum(people), 'questionnaire')}.",
    )
    content = [
        blocks.text("There are too few answers to show a result.")
        if total["withheld"]
        else blocks.lead(opening),
        blocks.aside(sentences.classes_left_out(total)),
    ]
    if department["pressing"]:
        reasons = (f"{c['name']}: {' '.join(c['reasons'])}" for c in department["pressing"])
        content += [blocks.heading("What needs attention first", 2), blocks.bullets(reasons)]
    rows = (
        [
            c["name"],
            sentences.period(c),
            percent(c["turnout"], outline.min_turnout),
            *blocks.score_cells(c),
        ]
        for c in cards
    )
    return [
        *content,
        blocks.heading(plural(outline.noun).capitalize(), 2),
        blocks.table([outline.noun.capitalize(), "Term"], ["Turnout", *blocks.SCORE_COLUMNS], rows),
        blocks.heading("Question by question", 2),
        blocks.aside("The thin bar shows the whole university." * bool(university)),
        *blocks.questions(outline.questions, department["scores"], university, "university"),
        *how_to_read(),
    ]
