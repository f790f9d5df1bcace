"""Putting the proposals for all the files together as one study file."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from docimo.analysis.proposal.draft import Draft
from docimo.analysis.proposal.files import propose_tables
from docimo.analysis.proposal.tables import ProposedTable
from docimo.analysis.proposal.toml import comment, literal, optional, section, setting
from docimo.analysis.study.account import BY_LAYOUT, UNNAMED, FileAccount, TableUse, account_for
from docimo.analysis.study.messages import in_study_terms
from docimo.analysis.study.sections import TO_FILL_IN
from docimo.analysis.withholding import MIN_ANSWERS
from docimo.domain.errors import InputError
from docimo.domain.terms import in_order
from docimo.domain.text import quoted
from docimo.files.source import Source

_ORDER = ("answers", "adjust", "courses", "codes", "careers", "panel")


@dataclass(frozen=True)
class ProposedStudy:
    text: str
    to_fill_in: tuple[str, ...]
    files: tuple[FileAccount, ...]
    notes: tuple[str, ...]


def propose_study(source: Source, files: Sequence[Path], path: Path) -> ProposedStudy:
    tables = propose_tables(source, files)
    sections = [(draft, table) for table in tables for draft in table.drafts]
    sections.sort(key=lambda pair: _ORDER.index(pair[0].name))
    if not {draft.name for draft, _ in sections} - {"courses", "codes"}:
        seen = " ".join(f"{t.reading.name} has {quoted(t.reading.columns)}." for t in tables)
        raise InputError(
            f"No file seems to hold answers, means, careers or grades. {seen} Answers need a "
            "row for each questionnaire or each answer. Counts need a row for each course and "
            "question, with a column of plain numbers for each answer. Careers need dates and one "
            "column that identifies the student."
        )
    top = _top([draft for draft, _ in sections], path)
    lines, asked, uses = list(top.lines), list(top.asked), []
    for draft, table in sections:
        rivals = [other for rival, other in sections if rival.name == draft.name]
        repeatable = draft.name == "courses"
        if table is not rivals[0] and not repeatable:
            in_doubt = dict.fromkeys(table.reading.columns, "file")
            uses.append(TableUse("", table.reading, {}, {}, in_doubt))
            continue
        source_draft = _source(source, rivals if not repeatable else [table], path.parent)
        header = f"\n[[{draft.name}]]" if repeatable and rivals[1:] else section(draft.name)
        use = TableUse(draft.name, table.reading, draft.settings, draft.left_out, draft.in_doubt)
        lines += [header, *source_draft.lines, *draft.lines, *_questions(draft)]
        asked += [*source_draft.asked, *draft.asked]
        asked += [key for question in draft.questions.values() for key in question.asked]
        uses.append(use)
    for table in tables:
        if not table.drafts:
            reason = {"no use was found for this file": list(table.reading.columns)}
            uses.append(TableUse("", table.reading, {}, reason))
    accounts = account_for(uses)
    lines += [*_fair(uses), *_policy(), *_left_out(accounts)]
    notes = [note for table in tables for note in table.reading.provenance({}).notes[1:]]
    notes = [in_study_terms(note) for note in notes]
    notes += [note for draft, _ in sections for note in draft.notes]
    return ProposedStudy("\n".join(lines) + "\n", tuple(asked), tuple(accounts), tuple(notes))


def _top(drafts: Sequence[Draft], path: Path) -> Draft:
    top = Draft("")
    top.say(f'Proposed by docimo init. Check each line, and replace every "{TO_FILL_IN}".')
    top.say(f"Then run: docimo report {path.name}")
    top.lines.append("")
    top.set("title", "Student feedback")
    ordered = [draft.terms for draft in drafts if draft.name in ("answers", "careers")]
    try:
        for terms in ordered:
            in_order(terms)
    except InputError:
        names = ", ".join(map(literal, sorted({term for terms in ordered for term in terms})))
        top.ask("terms", f"Put these terms in order, earliest first, between [ and ]: {names}.")
    return top


def _source(source: Source, rivals: Sequence[ProposedTable], folder: Path) -> Draft:
    """The lines that name a section's file. Of tables with unlike columns, only one can serve."""

    def as_named(file: Path) -> str:
        inside = file.resolve().is_relative_to(folder.resolve().parent)
        named = os.path.relpath(file.resolve(), folder.resolve()) if inside else file.resolve()
        return Path(named).as_posix()

    draft = Draft("")
    names = [as_named(path) for path in rivals[0].paths]
    if rivals[1:]:
        others = quoted(table.reading.name for table in rivals[1:])
        draft.say(
            f"{others} would fit here too, but with other columns. Give the files the same columns "
            "and run init again, or leave those out by using this line:"
        )
        draft.offer("file", names if names[1:] else names[0])
        draft.ask("file")
    else:
        draft.set("file", names if names[1:] else names[0])
    for name, value in vars(source).items():
        if value and name != "data":
            draft.set(name, value)
    return draft


def _questions(draft: Draft) -> Iterator[str]:
    if draft.questions:
        yield ""
        yield comment(
            "Beside its wording, a question can have its own best and worst, or scale, and:"
        )
        yield comment(
            "reverse = true (agreeing is bad) or middle = true (the ideal is the middle)."
        )
    for name, question in draft.questions.items():
        yield section("questions", name)
        yield from question.lines


def _fair(uses: Sequence[TableUse]) -> list[str]:
    """Offered but not set, because what fair scores allow for is the office's policy."""
    sizes = [use.settings["enrolment"] for use in uses if "enrolment" in use.settings]
    if not sizes or all(use.section != "answers" for use in uses):
        return []
    return [
        "",
        comment("[fair]"),
        optional("log", sizes[:1], "lets the fair scores allow for class size"),
    ]


def _policy() -> list[str]:
    return [
        section("policy"),
        setting("min_answers", MIN_ANSWERS, "results from fewer people are withheld"),
        setting("period", "latest", 'score each course\'s latest term, or pool "all"'),
    ]


def _left_out(accounts: Sequence[FileAccount]) -> Iterator[str]:
    """The reasons go into the study file, so that its report gives the same ones."""
    reasons: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for account in accounts:
        for use in account.columns:
            if account.sections and not use.used and use.how not in (*BY_LAYOUT, UNNAMED):
                reasons[account.sections[0]][use.how] += use.columns
    if reasons:
        yield ""
        yield comment("Why the other columns are left out. This only explains, in the report.")
    for name, columns_by_reason in reasons.items():
        yield section("left_out", name)
        yield from (setting(reason, names) for reason, names in columns_by_reason.items())
