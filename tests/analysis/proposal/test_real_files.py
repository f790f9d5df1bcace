"""`init` and `report` on public files, with true answers to what `init` asks."""

import pytest

import docimo
from proposals import filled_in, uses_of

FIVE_BEST = {"best": 5, "worst": 1}
FAVOUR = [
    *("Very favorably", "Somewhat favorably", "Neither favorably nor unfavorably (neutral)"),
    *("Somewhat unfavorably", "Very unfavorably"),
]
# For each export: the answers, and the first question's counts.
EXPORTS = {
    "qualtrics.csv": ({**FIVE_BEST, "more_columns": []}, "cEval_1", [7, 12, 4, 2, 1]),
    "limesurvey.csv": (
        {"scale": ["A5", "A4", "A3", "A2", "A1"], "more_columns": []},
        "E3",
        [2, 26, 27, 1, 0],
    ),
    "surveymonkey.csv": (
        {"scale": FAVOUR, "more_columns": [], "course": "file name"},
        "Han Solo",
        [610, 151, 44, 8, 1],
    ),
    "google_forms.csv": (
        FIVE_BEST,
        "How clear was the instructor explaining the concepts?",
        [0, 5, 3, 0, 0],
    ),
    "typed_labels.csv": ({}, "Q1", [25, 21, 6, 3, 1]),
    "spss.sav": ({"reverse": True}, "Question_01", [270, 1338, 735, 187, 41]),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export(shared, tmp_path, name):
    answers, question, counts = EXPORTS[name]
    proposal = docimo.init(shared / "data/exports" / name, tmp_path / "study.toml")
    assert set(proposal.to_fill_in) == set(answers)
    scores = docimo.report(filled_in(proposal, **answers)).evaluation.courses.scores
    assert scores.filter(question=question)["counts"][0].to_list() == counts


def test_from_a_qualtrics_export_to_a_pdf(cli, shared, tmp_path, pdf_text):
    proposal = docimo.init(shared / "data/exports/qualtrics.csv", tmp_path / "study.toml")
    out = tmp_path / "out"
    assert "fill in more_columns, best and worst" in cli("report", proposal.path, "-o", out).refusal
    assert cli("report", filled_in(proposal, **EXPORTS["qualtrics.csv"][0]), "-o", out).code == 0
    assert "Course material was presented clearly" in pdf_text(out / "pdf/courses/qualtrics.pdf")
    written = b"".join(file.read_bytes() for file in out.rglob("*.*"))
    assert b"R_1CJzQX5dfh" not in written
    assert b"2021-03-1" not in written


def test_dtu_with_two_tables_of_facts(shared, tmp_path):
    files = [shared / f"data/dtu_{name}.csv" for name in ("answers", "results", "courses")]
    proposal = docimo.init(files, tmp_path / "study.toml")
    assert proposal.to_fill_in == ()
    report = docimo.report(proposal.path)
    first = report.rows.select("course", "title", "department", "n", "enrolled").row(0)
    assert first == ("01005", "Advanced Engineering Mathematics 1", "Compute", 345, 1048)
    assert report.rows["title"].null_count() == report.rows["department"].null_count() == 0


def test_background_numbers_beside_a_long_battery(shared, tmp_path):
    proposal = docimo.init(shared / "data/turkiye.csv", tmp_path / "study.toml")
    uses = uses_of(proposal.files)
    assert [name for name, use in uses.items() if use == "answers"] == [
        f"Q{k}" for k in range(1, 29)
    ]
    assert (uses["class"], uses["instr"]) == ("the course", "the teacher")
    assert uses["difficulty"] == uses["nb.repeat"] == "? more_columns"


def test_names_that_say_nothing_are_asked_about(shared, tmp_path):
    proposal = docimo.init(shared / "data/insteval.csv", tmp_path / "study.toml")
    assert {"course", "columns"} <= set(proposal.to_fill_in)
    assert "answers" not in uses_of(proposal.files).values()
