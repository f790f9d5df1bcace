"""A release as the files that `docimo report` reads. Its pages are made from these very files."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import polars as pl

from docimo.analysis.proposal.toml import comment, optional, section, setting
from docimo.files.writing import save_csv
from docimo.web.campaigns.models import Campaign
from docimo.web.questionnaires.definition import ABSENT, ATTENDING, Definition
from docimo.web.results.forms import CLASS_SIZE
from docimo.web.results.release.labels import Labels, distinct
from docimo.web.results.release.sources import CountedRun

STUDY = "study.toml"
UNSPLIT = "together"
_TRACKS = {ATTENDING: "attending", ABSENT: "not attending", "": UNSPLIT}
_KEYS = ("course", "term", "teacher", "attendance", "question")
_FACTS = ("course", "term", "title", "department", "teacher", CLASS_SIZE, "respondents")

Factors = Mapping[str, Sequence[str]]


def write_export(
    folder: Path, campaign: Campaign, runs: list[CountedRun], labels: Labels, factors: Factors
) -> None:
    facts = distinct({name: name for name in factors["for"] if name != CLASS_SIZE}, _FACTS)
    counts = _counts(campaign.definition, runs, labels)
    save_csv(counts, folder / "counts.csv")
    save_csv(_courses(runs, labels, facts), folder / "courses.csv")
    lines = [*_study(campaign, labels, counts.columns[len(_KEYS) : -1]), *_fair(factors, facts)]
    (folder / STUDY).write_text("\n".join([*lines, *_questions(campaign.definition), ""]), "utf-8")


def _counts(definition: Definition, runs: list[CountedRun], labels: Labels) -> pl.DataFrame:
    points = max(len(item.options) for item in definition.scales.values())
    answers = [f"answer_{place + 1}" for place in range(points)]
    rows = (
        (
            *(labels.courses[run.course], labels.terms[run.term], labels.teachers.get(teacher)),
            *(_TRACKS[track], question, *counts[:-1]),
            *(*[0] * (points + 1 - len(counts)), counts[-1]),
        )
        for run in runs
        for teacher, track, question, counts in run.cells
    )
    schema = dict.fromkeys(_KEYS, pl.String) | dict.fromkeys([*answers, "not_applicable"], pl.Int64)
    # The reader orders questions as they first appear.
    asked = pl.col("question").cast(pl.Enum(list(definition.scales)))
    batches = iter(lambda: list(islice(rows, 50_000)), [])
    table = pl.concat(pl.DataFrame(batch, schema, orient="row") for batch in batches)
    return table.group_by(_KEYS).sum().sort(asked, *_KEYS)


def _courses(runs: list[CountedRun], labels: Labels, facts: Mapping[str, str]) -> pl.DataFrame:
    rows = []
    for run in runs:
        course = labels.catalogue[run.course]
        department = labels.departments.get(course.department_id or 0)
        about = (labels.courses[run.course], labels.terms[run.term], course.title or None)
        more = (run.enrolled, run.respondents, *(run.facts.get(name) for name in facts))
        for teacher in run.teachers or [""]:
            rows.append((*about, department, labels.teachers.get(teacher), *more))
    schema = dict.fromkeys([*_FACTS, *facts.values()], pl.String)
    sizes = dict.fromkeys(_FACTS[-2:], pl.Int64)
    return pl.DataFrame(rows, schema | sizes, orient="row")


def _study(campaign: Campaign, labels: Labels, answers: list[str]) -> Iterator[str]:
    yield comment(f"Released counts. To report on them: docimo report {STUDY} -o report")
    yield setting("title", campaign.name)
    yield setting("terms", list(labels.terms.values()))
    yield section("policy")
    yield setting("min_answers", campaign.min_answers)
    yield setting("period", "current")
    yield section("answers")
    yield setting("file", "counts.csv")
    yield setting("encoding", "utf-8-sig")
    yield setting("keep_totals", True)
    yield from (setting(key, key) for key in ("course", "term", "teacher", "question"))
    if campaign.definition.attendance:
        yield setting("split", "attendance", f'"{UNSPLIT}" where a track is too small to show')
    yield setting("counts", answers, "best first")
    yield setting("na", "not_applicable")
    yield setting("percent", False)
    yield section("courses")
    yield setting("file", "courses.csv")
    yield setting("encoding", "utf-8-sig")
    yield setting("keep_totals", True)
    yield from (setting(key, key) for key in _FACTS if key != CLASS_SIZE)
    yield setting("enrolment", CLASS_SIZE)


def _fair(factors: Factors, facts: Mapping[str, str]) -> Iterator[str]:
    yield section("fair")
    yield optional("unit", "teacher", "for the teachers' fair scores")
    if facts:
        yield setting("for", list(facts.values()))
    if categories := [facts[name] for name in factors["categorical"] if name in facts]:
        yield setting("categorical", categories)
    if CLASS_SIZE in factors["for"]:
        yield setting("log", [CLASS_SIZE])


def _questions(definition: Definition) -> Iterator[str]:
    for key, item in definition.scales.items():
        yield section("questions", key)
        yield setting("wording", definition.wording(item.wording))
        yield setting("scale", item.best_first([*map(definition.wording, item.options)]))
        if item.ideal == "middle":
            yield setting("middle", True)
        else:
            yield setting("reverse", False, "the scale above is already best first")
