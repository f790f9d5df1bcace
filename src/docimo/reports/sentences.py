"""What a course's page and its PDF both say, in plain words."""

from collections.abc import Mapping, Sequence
from typing import Any

from docimo.domain.text import counted, joined
from docimo.reports.figures import percent, rounded

Card = Mapping[str, Any]


def lead(card: Card, noun: str, min_answers: int) -> tuple[str, str, str]:
    """In three parts, the second of which is stressed."""
    if card["withheld"]:
        people = counted(card["n"], "respondent") if card["n"] else "too few respondents"
        return (
            f"This {noun} has {people}. A result needs at least "
            f"{min_answers} people, so that nobody’s answers can be guessed; none is shown.",
            "",
            "",
        )
    low, high = rounded(card["sdi_low"]), rounded(card["sdi_high"])
    after = f"; allowing for chance, between {low} and {high}."
    if card["comparison"]:
        link = (
            "cannot be told apart from"
            if card["comparison"] == "similar"
            else f"is {card['comparison']}"
        )
        after += f" That {link} the {card['compared_with']}’s {rounded(card['benchmark'])}."
    before = f"Feedback from {counted(card['n'], 'student')} gives this {noun} "
    return before, f"{rounded(card['sdi'])} out of 100", after


def turnout(card: Card, min_turnout: float) -> str:
    if not card["n"]:
        return ""
    if not card["enrolled"]:
        return "Turnout is not known, because no enrolment was given."
    answered, enrolled = rounded(card["answered"]), rounded(card["enrolled"])
    if card["turnout"] is None:
        return (
            f"Turnout is not known: there are more respondents ({answered}) than students on "
            f"record ({enrolled})."
        )
    text = (
        f"Turnout was {percent(card['turnout'], min_turnout)}: {answered} of {enrolled} enrolled."
    )
    if card["withheld"]:
        return text
    if card["enough"]:
        return f"{text} That is enough to speak for the class."
    needed = rounded(card["answers_needed"])
    return f"{text} That is too few to speak for the class, which would take {needed}."


def omissions(card: Card, headline: str) -> str:
    parts = []
    if card["term"] and card["runs"][-1]["term"] != card["term"]:
        parts.append(f"Its later run in {card['runs'][-1]['term']} had too few answers to show.")
    if left_out := card["scores"][headline]["left_out"]:
        parts.append(f"The score leaves out {counted(left_out, 'question')} with too few answers.")
    return " ".join(filter(None, [*parts, classes_left_out(card)]))


def classes_left_out(total: Card) -> str:
    if total["withheld"] or not total["parts_left_out"]:
        return ""
    classes = counted(total["parts_left_out"], "class")
    return f"To protect students, these totals leave out {classes} with too few answers."


def period(card: Card) -> str:
    first, last = card["first_term"], card["term"] or ""
    return f"{first} to {last}" if last and first != last else last


def exam_careers(row: Card, years: Sequence[float]) -> str:
    students = counted(row["n"], "student") + (f" in {row['term']}" if row["term"] else "")
    if row["withheld"]:
        return f"Withheld: the careers cover only {students}."
    if not years:
        return f"Of {students}, {percent(row['passed_within'][0])} passed."
    known = [
        f"{percent(share)} {'pass ' * (cut == years[0])}within {cut:g} year{'s' * (cut != 1)}"
        for cut, share in zip(years, row["passed_within"], strict=True)
        if share is not None
    ]
    shares = joined(known, most=len(known))
    still_open = " The rest is still open." * (row["sdi"] is None)
    return f"Of {students}, {shares or 'none has yet been followed long enough'}.{still_open}"
