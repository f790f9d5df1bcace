"""One course's section of a PDF."""

from collections.abc import Mapping, Sequence

from docimo.domain.outline import Outline
from docimo.reports import sentences
from docimo.reports.figures import rounded
from docimo.reports.pdf import blocks
from docimo.reports.pdf.blocks import Block, Row

_HOW_TO_READ = (
    "A score is 100 when everybody gives the best answer, and 0 when everybody gives the worst. "
    "Its range is a 95% interval: where two ranges overlap, read them as a tie. The letter names "
    "the middle student’s answer, A being the best, and is repeated as the class agrees more. "
    "Feedback tells how students experienced the teaching. It also moves with the subject, the "
    "size of the class and who chose to answer."
)


def course_blocks(
    outline: Outline, card: Row, benchmark: Mapping[str, Row], more: list[Block]
) -> list[Block]:
    card = card if benchmark else {**card, "comparison": None}
    content = [
        blocks.aside(
            card["department"], ", ".join(card["teachers"]), sentences.period(card), between=" · "
        ),
        blocks.lead(sentences.lead(card, outline.noun, outline.min_answers)),
        blocks.aside(
            sentences.turnout(card, outline.min_turnout),
            sentences.omissions(card, outline.headline),
            f"Thin bars show the {card['compared_with']}." if card["comparison"] else "",
        ),
    ]
    if not card["withheld"]:
        content += blocks.questions(
            outline.questions, card["scores"], benchmark, card["compared_with"]
        )
    if len(card["runs"]) > 1:
        runs = ([run["term"], *blocks.score_cells(run)] for run in card["runs"])
        content += [
            blocks.heading("Over the terms"),
            blocks.table(["Term"], blocks.SCORE_COLUMNS, runs),
        ]
    content += more
    for group in card["comments"]:
        whom = f" ({group['teacher']})" if group["teacher"] and card["teachers"][1:] else ""
        content += [blocks.heading(group["question"] + whom), blocks.bullets(group["comments"])]
    return content


def fair_blocks(row: Row, noun: str, factors: Sequence[str]) -> list[Block]:
    allowed = ", ".join(["the number of answers", *factors])
    standing = "cannot be told apart from" if row["band"] == "typical" else f"is {row['band']}"
    low, high = rounded(row["fair_low"]), rounded(row["fair_high"])
    words = (
        f"Over all its terms, and allowing for {allowed}, the fair score is "
        f"{rounded(row['fair'])} (range {low}–{high}), from a raw {rounded(row['raw'])}. "
        f"That {standing} the typical {noun}’s."
    )
    return [blocks.heading("The fair score"), blocks.text(words)]


def careers_blocks(row: Row, years: Sequence[float]) -> list[Block]:
    return [blocks.heading("Exam careers"), blocks.text(sentences.exam_careers(row, years))]


def how_to_read() -> list[Block]:
    return [blocks.heading("How to read this"), blocks.aside(_HOW_TO_READ)]
