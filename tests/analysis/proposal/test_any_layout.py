"""However one university's answers are saved, its true scores come out, or `init` asks."""

import tomllib
from dataclasses import replace

import pytest

import docimo
from docimo.analysis.proposal.toml import section, setting
from known_university import REVERSED, Layout, true_scores
from proposals import uses_of

KEYS = ("course", "term", "teacher", "question")


def answered(proposal, layout):
    """The study, with a true answer to each question and no other change."""
    study = tomllib.loads(proposal.text)
    answers, names = study["answers"], layout.names
    true = {
        **layout.keys(),
        "question": None if layout.shape == "wide" else names["question"],
        "best": layout.scale[0],
        "worst": layout.scale[-1],
        "scale": layout.scale,
        "counts": layout.count_columns,
        "columns": layout.questions if layout.shape == "wide" else [names["answer"]],
        "respondents": names["respondents"],
        "unscored": [],
    }
    # A question on one key also says to set the others, for the columns that it is about.
    in_doubt = {name for name, use in uses_of(proposal.files).items() if use.startswith("?")}
    for key in KEYS:
        if in_doubt & set(true[key] if isinstance(true[key], list) else [true[key]]):
            answers[key] = "?"
    if answers.get("more_columns") == "?":
        true["more_columns"] = [name for name in true["columns"] if name in in_doubt]
    answers |= {key: true[key] for key, value in answers.items() if value == "?"}
    lines = [section("fair"), setting("enabled", False), section("answers")]
    lines += [setting(key, value) for key, value in answers.items() if value is not None]
    for name, question in study.get("questions", {}).items():
        true["reverse"] = layout.reversed and name == layout.questions[REVERSED]
        lines.append(section("questions", name))
        lines += [setting(key, true[key]) for key, value in question.items() if value == "?"]
    assert "terms" not in study
    proposal.path.write_text("\n".join(lines), encoding="utf-8")
    return proposal.path


def scores_of(proposal, layout):
    study = answered(proposal, layout)
    try:
        courses = docimo.report(study).evaluation.courses
    except docimo.InputError as error:
        # Where `init` could not tell the questions apart, `report` asks which one is reversed.
        name = layout.questions[REVERSED]
        if f"the answers to {name!r} run against" not in str(error):
            raise
        text = study.read_text(encoding="utf-8").replace(section("questions", name), "")
        answer = [section("questions", name), setting("reverse", layout.reversed)]
        study.write_text("\n".join([text, *answer]), encoding="utf-8")
        courses = docimo.report(study).evaluation.courses
    return tuple(
        sorted((n, round(sdi, 6)) for n, sdi in rows.select("n", "sdi").drop_nulls().rows())
        for rows in (courses.by_offering.filter(question="overall"), courses.summary)
    )


@pytest.mark.parametrize("seed", range(120))
def test_the_true_scores_or_a_question(tmp_path, seed):
    layout = Layout.drawn(seed)
    proposal = docimo.init(layout.write(tmp_path / "answers.csv"), tmp_path / "study.toml")
    assert scores_of(proposal, layout) == true_scores(), layout


@pytest.mark.parametrize("seed", range(30))
def test_a_clean_file_needs_no_more_than_the_ends_of_its_scale(tmp_path, seed):
    layout = replace(Layout.drawn(seed), reversed=False, decoys=False, shuffled=False)
    layout = replace(layout, language="en" if layout.language == "fi" else layout.language)
    proposal = docimo.init(layout.write(tmp_path / "answers.csv"), tmp_path / "study.toml")
    assert proposal.to_fill_in == (() if layout.answers == "labels" else ("best", "worst")), layout


def test_a_wrong_study_is_told_from_the_true_one(tmp_path):
    layout = replace(Layout.drawn(0), shape="wide", language="en", answers="5 best")
    proposal = docimo.init(layout.write(tmp_path / "answers.csv"), tmp_path / "study.toml")
    assert scores_of(proposal, replace(layout, answers="1 best")) != true_scores()
