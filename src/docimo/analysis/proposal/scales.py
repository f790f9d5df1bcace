"""Writing down the questions' scales, and asking for what the answers leave open."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from docimo.analysis.proposal.batteries import findings_of
from docimo.analysis.proposal.columns import Column, names_of
from docimo.analysis.proposal.draft import Draft
from docimo.analysis.proposal.questions import Questions
from docimo.analysis.proposal.toml import literal
from docimo.domain.recognition import nearest_label_set
from docimo.domain.text import quoted


def declare_scales(draft: Draft, questions: Questions) -> None:
    """The largest group with an open scale is asked for once, and each other question alone."""
    open_labels: dict[tuple[str, ...], list[Column]] = defaultdict(list)
    known: dict[tuple[str, ...], list[Column]] = defaultdict(list)
    for column, finding in findings_of(questions.labelled).items():
        if finding.scale:
            known[finding.scale.labels].append(column)
        else:
            rivals = [f"{name} ({', '.join(s.labels)})" for name, s in finding.candidates.items()]
            open_labels[tuple(rivals)].append(column)
    for labels, columns in known.items():
        draft.say(f"{quoted(names_of(columns), 3)}: on the known scale {', '.join(labels)}.")

    groups = [(columns, options) for options, columns in open_labels.items()]
    groups += [(columns, ()) for columns in questions.worded]
    groups.sort(key=lambda group: -len(group[0]))
    # The common scale claims every question with an answer on it, known ones too.
    claimed = {text.casefold() for columns in known.values() for text in _answers(columns)}
    if questions.coded:
        ask_ends(draft, [code for column in questions.coded for code in column.codes.values()])
    elif groups and not claimed & {text.casefold() for text in _answers(groups[0][0])}:
        _ask_labels(draft, *groups.pop(0))
    for columns, options in groups:
        for column in columns:
            _ask_labels(draft.question(column.name), [column], options)
    for column in questions.other_range:
        ask_ends(draft.question(column.name), column.codes.values())

    numbered = [*questions.coded, *questions.other_range]
    if stray := sorted({text for c in numbered for text in c.values if text not in c.codes}):
        draft.ask(
            "na",
            f'Some answers are not on the scale. If they mean "not applicable", write '
            f"{literal(stray[:8])}. If they are slips, correct them in the file and write [].",
        )
    elif numbered or groups:
        draft.offer("na", ["0"], 'answers that mean "not applicable"')


def ask_ends(draft: Draft, codes: Iterable[int]) -> None:
    seen = sorted(codes)
    draft.say(
        f"The answers are numbers from {seen[0]} to {seen[-1]}. Fill in the two ends of the scale "
        "that was offered, such as best = 5 and worst = 1. Its direction is never guessed. "
        'A number that means "not applicable" is no end, and goes under na.'
    )
    draft.ask("best")
    draft.ask("worst")


def ask_reverse(draft: Draft, names: Iterable[str]) -> None:
    for name in names:
        draft.question(name).ask(
            "reverse",
            "Its answers run against those to the other questions. Write true if the scale's worst "
            'end is the good answer here, as for "I often felt lost", and false if it is not.',
        )


def _ask_labels(draft: Draft, columns: Sequence[Column], options: Sequence[str]) -> None:
    if options:
        seen = f"The answers fit more than one scale. Name one of: {'; '.join(options)}."
        draft.ask("scale", f"{seen} Or list your own labels, best first.")
        return
    answers = sorted(_answers(columns))
    draft.say(
        "List the whole scale between [ and ], best first, with any label that nobody chose. In no "
        f"particular order, these occur: {', '.join(map(literal, answers))}."
    )
    nearest = nearest_label_set(dict.fromkeys(answers, 1))
    if nearest and (stray := [text for text in answers if nearest.position(text) is None]):
        draft.say(f"All but {quoted(stray)} are on the scale {', '.join(nearest.labels)}.")
    draft.ask("scale")


def _answers(columns: Sequence[Column]) -> set[str]:
    return {text for column in columns for text in column.values}
