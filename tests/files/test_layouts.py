"""Survey tools' exports. The files written here are synthetic."""

import pandas as pd
import polars as pl
import pytest

import docimo
from docimo.files.reading import Reading

FIVE = {"best": 5, "worst": 1}
FAVOUR = (
    "Very favorably,Somewhat favorably,Neither favorably nor unfavorably (neutral),"
    "Somewhat unfavorably,Very unfavorably"
)


def first_row(path, **settings):
    result = docimo.score(path, min_answers=1, **settings)
    return result.rows.row(0, named=True) | {"wording": result.questions[0].wording}, result.notes


@pytest.mark.parametrize(
    ("name", "settings", "counts"),
    [
        ("qualtrics.csv", {"answers": "cEval_1", **FIVE}, [7, 12, 4, 2, 1]),
        ("limesurvey.csv", {"answers": "E3", "scale": "A5,A4,A3,A2,A1"}, [2, 26, 27, 1, 0]),
        ("surveymonkey.csv", {"answers": "Han Solo", "scale": FAVOUR}, [610, 151, 44, 8, 1]),
        (
            "google_forms.csv",
            {"answers": "How clear was the instructor explaining the concepts?", **FIVE},
            [0, 5, 3, 0, 0],
        ),
        ("typed_labels.csv", {"answers": "Q1"}, [25, 21, 6, 3, 1]),
        ("spss.sav", {"answers": "Question_01"}, [270, 1338, 735, 187, 41]),
        ("spss.sav", {"answers": "Question_01", "best": 1, "worst": 5}, [270, 1338, 735, 187, 41]),
    ],
)
def test_real_exports(shared, name, settings, counts):
    assert first_row(shared / "data/exports" / name, **settings)[0]["counts"] == counts


def test_real_qualtrics_previews_and_tests_are_set_aside(shared):
    row, notes = first_row(shared / "data/exports/qualtrics.csv", answers="cEval_1", **FIVE)
    assert row["wording"] == "Course material was presented clearly"
    assert "read 28 rows, used 26, set aside 2 (2 preview)" in notes[0]
    with pytest.raises(docimo.InputError, match="every row is a test response"):
        first_row(shared / "data/exports/qualtrics_legacy.csv", answers="Q1", **FIVE)


def test_microsoft_forms_keeps_respondents_out(shared):
    reading = Reading(shared / "data/exports/msforms_layout.xlsx")
    assert reading.columns[0] == "What is your title?"
    with pytest.raises(docimo.InputError, match="tells who answered"):
        reading.names("Email")


@pytest.mark.parametrize("quote", ["'", '""'])
def test_qualtrics_with_words_for_status(write, quote):
    ids = ",".join([f'"{{{quote}ImportId{quote}: {quote}x{quote}}}"'] * 4)
    rows = ["IP Address,5", "Survey Preview,1", "Survey Test,1", "Spam,1", "9,1", "0,-99", "4,4"]
    text = f"StartDate,IPAddress,Status,Q1\nStartdatum,IP,Typ,Klar?\n{ids}\n"
    path = write("q.csv", text + "".join(f"2024-01-01,192.0.2.1,{row}\n" for row in rows))
    row, notes = first_row(path, answers="Q1", **FIVE)
    assert (row["counts"], row["not_applicable"], row["wording"]) == ([1, 1, 0, 0, 0], 1, "Klar?")
    assert "(2 preview, 1 test response, 1 spam)" in notes[0]
    assert Reading(path).columns == ["Status", "Q1"]


def test_google_forms_headers_may_hold_commas_and_repeat(write):
    header = 'Zeitstempel,E-Mail-Adresse,"Klar, oder?",Warum?,Warum?,Kurs [Tempo]\n'
    path = write("g.csv", header + "01.02.2024 10:00:00,a@example.org,4,x,y,2\n")
    assert Reading(path).columns == ["Klar, oder?", "Warum? (1)", "Warum? (2)", "Kurs [Tempo]"]
    assert first_row(path, answers="Klar, oder?", **FIVE)[0]["counts"] == [0, 1, 0, 0, 0]


def test_limesurvey_with_codes_and_texts(write):
    header = "id,submitdate,lastpage,startlanguage,seed,G1[SQ1]. How was it? [Pace]\n"
    row, _ = first_row(
        write("l.csv", header + "1,,1,en,7,A2\n\n"), answers="G1[SQ1]", scale="A2,A1"
    )
    assert (row["counts"], row["wording"]) == ([1, 0], "How was it? [Pace]")
    with pytest.raises(docimo.InputError, match="no rows"):
        first_row(write("l.csv", header + ",,,,,\n"), answers="G1[SQ1]", scale="A2,A1")


def test_moodle(write):
    path = write(
        "m.csv",
        "Response,Submitted on:,Course,ID,Full name,Username,Q01_rate->Pace,Q02_again\n"
        "1,01/02/2024,Law,3,Synthetic One,s1,5,1 : No\n"
        "2,01/02/2024,Law,4,Synthetic Two,s2,-1,2 : Yes\n"
        "3,01/02/2024,Law,5,Synthetic Three,s3,3,2 : Yes\n"
        ",,,,,,4,\n",
    )
    row, notes = first_row(path, answers="Q01_rate->Pace", **FIVE)
    assert (row["counts"], row["not_applicable"]) == ([1, 0, 1, 0, 0], 1)
    assert "1 summary row" in notes[0]
    assert first_row(path, answers="Q02_again", **FIVE)[0]["counts"] == [2, 1]
    assert Reading(path).columns[0] == "Course"


def test_surveymonkey_with_html(write):
    path = write(
        "s.csv",
        "Respondent ID,IP Address,<b>Rate</b> the course,,Again?\n,,Pace,Depth,Response\n"
        "1,192.0.2.1,<span>Strongly&nbsp;agree</span>,Neutral,Yes\n2,192.0.2.2,Neutral,Agree,No\n",
    )
    row, _ = first_row(path, answers="Pace..Again?")
    assert (row["counts"], row["wording"]) == ([1, 0, 1, 0, 0], "Rate the course – Pace")


@pytest.mark.parametrize("separator", "\t|;")
def test_evasys(write, separator):
    text = (
        "Teilbereich;Anrede;Titel;Vorname;Nachname;Lehrveranstaltung;Kennung;Bogen;Verständlich?;Lob\n"
        "Jura;Frau;Dr.;Synthetische;Person;Übung für Anfänger;0101;1;1;[BILD]\n"
        "Jura;Frau;Dr.;Synthetische;Person;Übung für Anfänger;0101;2;2;Schön\n"
    )
    path = write("e.csv", text.replace(";", separator), "latin-1")
    row, _ = first_row(path, unit="Kennung", answers="Verständlich?", best=1, worst=5)
    assert (row["Kennung"], row["counts"]) == ("0101", [1, 1, 0, 0, 0])
    assert Reading(path).collect(["Lob"])["Lob"].to_list() == [None, "Schön"]


def with_header(source, write, header):
    """The same export from a tool that is set to another language."""
    return write("other.csv", header + "\n" + source.read_text("utf-8").split("\n", 1)[1])


@pytest.mark.parametrize(
    ("name", "answers", "n", "score"),
    [
        ("limesurvey_german.csv", "Lehre [Klar]", 24, 56.25),
        ("moodle_all_unnamed.csv", "Q01->Clear", 23, 78.26),
        ("moodle_escaped_na.csv", "Q01_t->Clear", 21, 65.48),
        ("moodle_first_question_unnamed.csv", "Q01->Clear", 24, 60.42),
        ("moodle_named.csv", "Q01_t->Clear", 21, 51.19),
        ("surveymonkey_legacy.csv", "Were the notes clear?", 8, 65.625),
    ],
)
@pytest.mark.parametrize("form", ["csv", "pandas", "parquet"])
def test_every_form_of_an_export_gives_one_result(cases, tmp_path, name, answers, n, score, form):
    data = cases / name
    if form == "pandas":
        data = pd.read_csv(data, skipinitialspace=True)
    if form == "parquet":
        pl.read_csv(data, try_parse_dates=True).write_parquet(data := tmp_path / "a.parquet")
    row, _ = first_row(data, answers=answers, **FIVE)
    assert (row["n"], row["sdi"]) == (n, pytest.approx(score, abs=0.005))
    assert Reading(data).columns == Reading(cases / name).columns


def test_a_blank_second_header_is_no_respondent(cases):
    row, notes = first_row(
        cases / "surveymonkey_legacy.csv", answers="Were the notes clear?", **FIVE
    )
    assert (row["counts"], row["skipped"]) == ([3, 2, 1, 1, 1], 0)
    assert "read 8 rows, used 8" in notes[0]


def test_qualtrics_as_an_spss_file(cases):
    row, notes = first_row(cases / "qualtrics_previews.sav", answers="Q1")
    assert (row["n"], round(row["sdi"], 1)) == (18, 84.7)
    assert "6 preview" in notes[0]
    columns = Reading(cases / "qualtrics_previews.sav").columns
    assert columns == ["Status", "Progress", "Finished", "DistributionChannel", "Q1"]


def test_a_frame_that_still_holds_the_header_rows_of_qualtrics(shared):
    frame = pd.read_csv(shared / "data/exports/qualtrics.csv")
    assert first_row(frame, answers="cEval_1", **FIVE)[0]["counts"] == [7, 12, 4, 2, 1]


@pytest.mark.parametrize(
    ("name", "usable"),
    [
        ("limesurvey_german.csv", [2, 3, 9, 10]),
        ("google_forms_french.csv", [2, 3]),
        ("moodle_named.csv", [4, 5, 9, 10]),
        ("canvas_attempts.csv", [2, 3, 4, *range(6, 14)]),
    ],
)
def test_respondents_stay_private_whatever_the_headers_are_called(cases, write, name, usable):
    header = (cases / name).read_text("utf-8-sig").split("\n")[0].split(",")
    foreign = [h if h[0] in "Q01" else f"sarake {chr(97 + k)}" for k, h in enumerate(header)]
    for path in (cases / name, with_header(cases / name, write, ",".join(foreign))):
        reading = Reading(path)
        assert [reading.tables[0].columns.index(name) for name in reading.columns] == usable


def test_moodle_feedback(cases, write):
    reading = Reading(cases / "moodle_feedback.csv")
    assert reading.columns == ["Groups", "(clear) The teacher is clear", "(c) Comments"]
    assert reading.wording("(c) Comments") == "Comments"
    rows = "".join(
        f'Synthetische Person,s{k}@example.org,Physik,"Montag, 12. Januar 2026, 10:0{k}",{k}\n'
        for k in (1, 2, 3)
    )
    german = write("f.csv", "Vollständiger Name,E-Mail-Adresse,Abteilung,Datum,Klar?\n" + rows)
    assert Reading(german).columns == ["Klar?"]


def test_microsoft_forms_in_french(write):
    header = "ID,Heure de début,Heure de fin,Adresse de messagerie,Nom,Clarté\n"
    path = write("m.csv", header + "1,1/12/26 10:00:03,1/12/26 10:02:41,anonyme,,4\n")
    assert Reading(path).columns == ["Clarté"]


def test_a_form_may_name_the_teachers_address(write):
    rows = (f"12/01/2026 10:{k:02}:07,t{k % 2}@example.org,4,s{k}@example.org" for k in range(20))
    path = write("g.csv", "Cap de timp,Profesor,Clar?,Adresa ta\n" + "\n".join(rows))
    assert Reading(path).columns == ["Profesor", "Clar?"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("student,email,course,year", "S{k},s{k}@example.org,ALG,{k}"),
        ("enrolled at,email,course", "2024-09-01 10:0{k}:13,s{k}@example.org,ALG"),
        ("exam,email,course,grade", "2024-06-01 09:00:00,s{k}@example.org,ALG,{k}"),
        ("exam,email,course,grade", "2024-06-0{k} 00:00:00,s{k}@example.org,ALG,{k}"),
        ("booked,email,passed", "2024-06-01 10:0{k}:13,s{k}@example.org,yes"),
        ("booked,email,started,grade", "2024-06-01 10:0{k}:13,s{k}@example.org,2023-10-01,{k}"),
        ("name,email,enrolled at,year", "Some One,s{k}@example.org,2024-09-01 10:0{k},{k}"),
        ("course,teacher's address,Q01,Q02", "ALG,t{k}@example.org,{k},4"),
        ("Response,Teacher,Q01,Q02", "{k},Some One,{k},4"),
    ],
)
def test_a_plain_table_stays_readable(write, header, row):
    path = write("p.csv", "\n".join([header, *(row.format(k=k) for k in range(1, 6))]))
    assert Reading(path).columns == Reading(pl.read_csv(path)).columns == header.split(",")


def test_canvas_counts_each_students_last_attempt(cases, write):
    header, *rows = (cases / "canvas_attempts.csv").read_text().splitlines()
    settings = {"answers": "101: The aims were clear", "scale": "agreement-5"}
    for path in (cases / "canvas_attempts.csv", write("c.csv", "\n".join([header, *rows[::-1]]))):
        row, notes = first_row(path, **settings)
        assert (row["counts"], row["wording"]) == ([0, 1, 0, 1, 1], "The aims were clear")
        assert "read 6 rows, used 3, set aside 3 (3 repeated attempt)" in notes[0]
        assert docimo.score(path, **settings).rows["withheld"].all()
    table = Reading(path).tables[0]
    assert [name for name in table.columns if name not in {*table.private, *table.bookkeeping}] == [
        "section",
        "101: The aims were clear",
        "102: The marking was fair",
    ]


def test_canvas_with_a_retyped_header(cases, write):
    text = (cases / "canvas_attempts.csv").read_text().replace("clear,0.0", "clear,points", 1)
    assert Reading(write("c.csv", text)).collect(["section"]).height == 3


def test_the_students_department_cannot_pass_for_the_courses(cases):
    with pytest.raises(docimo.InputError, match="'Department' tells who answered"):
        docimo.score(cases / "moodle_named.csv", unit="Department", answers="Q01_t->Clear", **FIVE)


def test_anonymous_canvas_counts_first_attempts(cases, write):
    lines = (cases / "canvas_attempts.csv").read_text().splitlines()
    path = write("c.csv", "\n".join(line.split(",", 2)[2] for line in lines))
    row, _ = first_row(path, answers="101: The aims were clear", scale="agreement-5")
    assert row["counts"] == [1, 0, 1, 0, 1]


def test_evasys_leaves_the_teachers_whole_name_and_hides_the_sheet(cases, write):
    english = (
        "Subunit;Form of address;Title;First name;Surname;Course;ID;Program of study;Location;"
        "Course type;Participants;Secondary instructors;Period;Sheet;A;B;C;D;E;F;Source of dataset"
    )
    german = cases / "evasys_columns.csv"
    for path in (german, with_header(german, write, english)):
        table = Reading(path).tables[0]
        assert {*table.private, *table.bookkeeping}.isdisjoint(table.columns[2:7])
        assert table.private == {table.columns[13]}
