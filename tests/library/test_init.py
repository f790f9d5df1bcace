import tomllib

import numpy as np
import pytest
import xlsxwriter

import docimo
from proposals import filled_in


def test_the_synthetic_university_needs_its_reversed_question_and_as_of_date(demo, tmp_path):
    files = [demo / f"synthetic/{name}.csv" for name in ("answers", "courses", "careers")]
    proposal = docimo.init(files, tmp_path / "study.toml")
    assert proposal.to_fill_in == ("reverse", "as_of")
    evaluation = docimo.report(filled_in(proposal, reverse=True, as_of="2026-09-30")).evaluation
    assert len(evaluation.courses.questions) == 6
    assert evaluation.courses.summary["department"].n_unique() == 5
    assert evaluation.careers.blend.rows.height == 59


def test_from_a_workbook_of_means_with_a_title_and_decimal_commas(tmp_path, pdf_text):
    random = np.random.default_rng(0)
    with xlsxwriter.Workbook(tmp_path / "means.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Synthetic means"])
        sheet.write_row(2, 0, ["Course", "Enrolled", "Responses", "Mean rating"])
        for k, mean in enumerate([4.25, *random.uniform(3, 4.9, 39)]):
            sheet.write_row(3 + k, 0, [f"C{k}", 20 + 3 * k, 9, f"{mean:.2f}".replace(".", ",")])
    proposal = docimo.init(tmp_path / "means.xlsx", tmp_path / "study.toml")
    docimo.report(filled_in(proposal, best=5, worst=1)).save_report(tmp_path / "out")
    assert "4.25" in pdf_text(tmp_path / "out/pdf/courses/C0.pdf")


def test_odd_names_stay_inside_their_quotes(write, tmp_path):
    names = ['Say "yes"\\no, 1', "[policy] # 2", "A.B 3"]
    header = ",".join('"' + name.replace('"', '""') + '"' for name in names)
    path = write("data/a.csv", f"course,{header}\n" + "A,Yes,No,Yes\n" * 5)
    proposal = docimo.init(path, tmp_path / "study.toml")
    answers = tomllib.loads(proposal.text)["answers"]
    assert (answers["file"], answers["columns"]) == ("data/a.csv", names)
    assert docimo.report(filled_in(proposal, reverse=False)).rows["sdi"][0] == pytest.approx(
        200 / 3
    )


def test_free_text_is_offered_but_off_and_never_quoted(write, tmp_path):
    rows = "".join(f"A,Yes,A long remark with number {k},p{k}@example.org\n" for k in range(6))
    text = docimo.init(write("a.csv", "course,Q1,Remarks,Email\n" + rows), tmp_path / "s.toml").text
    assert '# comments = ["Remarks"]' in text
    assert "long remark" not in text
    assert "example.org" not in text


def test_an_earlier_study_file_is_kept(cli, write):
    study = write("study.toml", "# mine")
    assert "already exists" in cli("init", write("a.csv", "q\nYes\n"), "-o", study).refusal
    assert study.read_text() == "# mine"


def test_a_file_without_answers_is_refused(cli, write, tmp_path):
    assert (
        "No file seems"
        in cli("init", write("a.csv", "id,name\n1,x\n"), "-o", tmp_path / "s").refusal
    )


@pytest.mark.parametrize("header", ["Veranstaltung", "Veranstaltungsnummer", "Attività didattica"])
def test_german_and_italian_course_columns(write, tmp_path, header):
    text = docimo.init(write("a.csv", f"{header},Q1\nA,Yes\nB,No\n"), tmp_path / "s.toml").text
    assert tomllib.loads(text)["answers"]["course"] == header


def test_a_missing_course_column_is_pointed_out(write, tmp_path):
    notes = docimo.init(write("a.csv", "Q1\nYes\nNo\n"), tmp_path / "s.toml").notes
    assert any("each file counts as one course" in note for note in notes)


def test_a_table_of_renamed_courses_is_used(write, tmp_path):
    answers = write("a.csv", "course,Q1\n" + "A,Yes\nB,No\n" * 3)
    codes = write("codes.csv", "Old code,New code\nA,B\n")
    rows = docimo.report(docimo.init([answers, codes], tmp_path / "s.toml").path).rows
    assert rows.select("course", "n").rows() == [("B", 6)]


def test_a_long_run_of_questions_is_a_range(write, tmp_path):
    header = ",".join(f"Q{k}" for k in range(1, 13))
    path = write("a.csv", f"course,{header}\n" + f"A{',Yes' * 12}\n" * 5)
    proposal = docimo.init(path, tmp_path / "s.toml")
    assert tomllib.loads(proposal.text)["answers"]["columns"] == "Q1..Q12"
    assert len(docimo.report(proposal.path).evaluation.courses.questions) == 12
