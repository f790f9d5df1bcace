"""What `init` takes from the cells, under names that it does not know."""

import numpy as np
import polars as pl
import pytest

import docimo
from proposals import filled_in, settings_of, uses_of

ROWS = 240
FIVE_BEST = {"best": 5, "worst": 1}


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture
def table(random):
    """Four courses of 60 students, who answer three questions alike."""
    opinion = random.normal(3.6, 0.9, ROWS)
    answers = np.clip(np.round(opinion + random.normal(0, 0.6, (3, ROWS))), 1, 5).astype(int)
    courses = np.repeat(["ALG", "BOT", "CHE", "DAN"], 60)
    return pl.DataFrame({"course": courses, **{f"Q{k + 1}": answers[k] for k in range(3)}})


@pytest.fixture
def propose(tmp_path):
    def proposed(*tables, names=("a", "b")):
        paths = [tmp_path / f"{name}.csv" for name in names[: len(tables)]]
        for own, path in zip(tables, paths, strict=True):
            own.write_csv(path)
        return docimo.init(paths, tmp_path / "study.toml")

    return proposed


def test_a_column_in_blocks_divides_the_course(propose, table):
    proposal = propose(table.with_columns(ryhmä=np.tile(np.repeat(["x", "y"], 30), 4)))
    assert uses_of(proposal.files)["ryhmä"] == "? course"
    assert "'ryhmä' ('x', 'y') sorts the respondents into separate groups" in proposal.text
    study = filled_in(proposal, course=["course", "ryhmä"], **FIVE_BEST)
    assert docimo.report(study).rows["n"].to_list() == [30] * 8


def test_values_that_keep_to_one_course_divide_it_in_any_order(propose, table, random):
    own = pl.col("course") + pl.Series(random.choice(["-north", "-south"], ROWS))
    assert uses_of(propose(table.with_columns(paikka=own)).files)["paikka"] == "? course"


def test_a_scattered_column_describes_the_respondent(propose, table, random):
    proposal = propose(table.with_columns(koti=random.choice(["x", "y", "z"], ROWS)))
    assert proposal.to_fill_in == ("best", "worst")
    assert uses_of(proposal.files)["koti"] == "left out: describes the respondent"


@pytest.mark.parametrize("header", ["Teacher", "Nachname", "Cognome"])
def test_students_names_are_no_teacher_and_are_never_quoted(propose, table, header):
    proposal = propose(
        table.with_columns(pl.Series(header, [f"Name{k % 40}" for k in range(ROWS)]))
    )
    assert "teacher" not in settings_of(proposal)
    assert "Name1" not in proposal.text + proposal.table()


def test_a_question_may_be_called_teacher(propose, table):
    proposal = propose(table.rename({"Q1": "Teacher", "Q2": "Notes", "Q3": "Exam"}))
    assert settings_of(proposal)["columns"] == ["Teacher", "Notes", "Exam"]


def test_a_staff_number_tells_namesakes_apart(propose, table):
    numbers = pl.col("course").replace_strict({"ALG": 71, "BOT": 72, "CHE": 71, "DAN": 73})
    name = pl.when(numbers == 73).then(pl.lit("Reed")).otherwise(pl.lit("Stone"))
    proposal = propose(table.with_columns(name.alias("Teacher"), numbers.alias("Teacher ID")))
    assert settings_of(proposal)["teacher"] == ["Teacher", "Teacher ID"]


def test_a_numbered_column_that_ignores_the_questions_is_asked_about(propose, table, random):
    proposal = propose(table.with_columns(Q4=random.integers(1, 6, ROWS)))
    assert uses_of(proposal.files)["Q4"] == "? more_columns"
    report = docimo.report(filled_in(proposal, more_columns=["Q4"], **FIVE_BEST))
    assert uses_of(report.files)["Q4"] == "answers"
    assert len(report.evaluation.courses.questions) == 4


def test_a_named_question_that_goes_with_the_numbered_ones_counts(propose, table):
    proposal = propose(table.with_columns(Kokonaisuus=table["Q1"]))
    assert settings_of(proposal)["columns"] == ["Q1", "Q2", "Q3", "Kokonaisuus"]


@pytest.mark.parametrize("rescaled", [pl.col("Q3").clip(1, 4), 2 * pl.col("Q3")])
def test_a_question_on_another_range_needs_its_own_ends(propose, table, rescaled):
    questions = settings_of(propose(table.with_columns(rescaled.alias("Q3"))), "questions")
    assert questions == {"Q1": {}, "Q2": {}, "Q3": {"best": "?", "worst": "?"}}


@pytest.mark.parametrize("code", [9, 99, -99])
def test_a_code_for_no_answer_drops_no_question(propose, table, code):
    table[0, "Q2"] = code
    proposal = propose(table)
    scores = docimo.report(
        filled_in(proposal, na=[str(code)], **FIVE_BEST)
    ).evaluation.courses.scores
    assert scores.filter(course="ALG")["n"].to_list() == [60, 59, 60, 60]


def test_a_reversed_question_in_unknown_words(propose, table):
    words = dict(enumerate(["ei", "vähän", "ehkä", "paljon", "täysin"], start=1))
    table = table.with_columns(Q3=6 - pl.col("Q3"))
    proposal = propose(table.with_columns(pl.exclude("course").replace_strict(words)))
    with pytest.raises(docimo.InputError, match="the answers to 'Q3' run against"):
        docimo.report(filled_in(proposal, scale=list(words.values())[::-1]))


@pytest.mark.parametrize(("repeats", "sdi"), [("first", 100), ("last", 0), ("all", 50)])
def test_someone_who_answers_twice(propose, repeats, sdi):
    people = [f"p{k}@example.org" for k in range(6)] * 2
    proposal = propose(pl.DataFrame({"course": "A", "posti": people, "Q1": [5] * 6 + [1] * 6}))
    report = docimo.report(filled_in(proposal, repeats=repeats, **FIVE_BEST))
    assert report.rows["sdi"].to_list() == [sdi]


def test_files_named_after_terms_are_not_pooled(propose, table):
    proposal = propose(table, table.head(100), names=("2023-autumn", "2024-spring"))
    rows = docimo.report(filled_in(proposal, **FIVE_BEST)).rows
    assert rows["n"].to_list() == [60, 40, 60, 60]


def test_other_files_of_the_same_courses_are_asked_about(propose, table):
    assert "course" in propose(table, table).to_fill_in


def test_a_column_that_is_not_used_keeps_no_file_out(propose, table):
    proposal = propose(table.head(120), table.tail(120).with_columns(Gender=pl.lit("F")))
    assert docimo.report(filled_in(proposal, **FIVE_BEST)).rows["n"].to_list() == [60] * 4


def test_a_second_questionnaire_is_not_dropped_unasked(propose, table):
    proposal = propose(table.head(120), table.tail(120).drop("Q3"))
    assert "file" in proposal.to_fill_in


def test_terms_in_no_clear_order_are_asked_for(propose, table):
    proposal = propose(table.with_columns(term=np.tile(np.repeat(["syksy", "kevät"], 30), 4)))
    study = filled_in(proposal, terms=["syksy", "kevät"], **FIVE_BEST)
    assert set(docimo.report(study).rows["term"]) == {"kevät"}


def test_a_table_of_means_keeps_its_year(propose, random):
    runs = [(f"C{k}", year, part) for k in range(5) for year in (2023, 2024) for part in (1, 2)]
    means = pl.DataFrame(runs, ["Course", "Year", "Semester"], orient="row").with_columns(
        Enrolled=random.integers(30, 90, 20), Responses=20, Mean=random.uniform(3, 5, 20).round(2)
    )
    rows = docimo.report(filled_in(propose(means), **FIVE_BEST)).rows
    assert rows.select("Course", "Year", "Semester").n_unique() == 20


def test_percentages_without_a_number_of_people_are_asked_about(propose):
    shares = {"Agree %": [50, 20], "Neutral %": [25, 30], "Disagree %": [25, 50]}
    proposal = propose(pl.DataFrame({"course": ["A", "B"], "Enrolled": [40, 90], **shares}))
    assert proposal.to_fill_in == ("respondents",)


def test_counts_are_preferred_to_their_percentages(propose):
    cells = {"Agree n": [2, 9], "Agree %": [67, 90], "Neutral n": [1, 0], "Neutral %": [33, 0]}
    cells |= {"Disagree n": [0, 1], "Disagree %": [0, 10]}
    rows = docimo.report(propose(pl.DataFrame({"course": ["A", "B"], **cells})).path).rows
    assert rows.select("n", "sdi").rows() == [(3, None), (10, 90)]


def test_an_unknown_answer_beside_known_ones_is_asked_about(propose):
    counts = {"Love it": [3, 1], "Agree": [4, 9], "Neutral": [1, 2], "Disagree": [2, 1]}
    assert propose(pl.DataFrame({"course": ["A", "B"], **counts})).to_fill_in == ("counts",)


def test_a_slip_in_one_cell_drops_no_question(propose, table):
    table = table.cast(pl.String).rename({"Q1": "Clear", "Q2": "Fair", "Q3": "Useful"})
    table[7, "Fair"] = "four"
    proposal = propose(table)
    assert settings_of(proposal)["columns"] == ["Clear", "Fair", "Useful"]
    with pytest.raises(docimo.InputError, match="row 9, column 'Fair'"):
        docimo.report(filled_in(proposal, na=[], **FIVE_BEST))


def counted(table):
    long = table.unpivot(index="course", variable_name="question", value_name="answer")
    return long.group_by("course", "question", "answer", maintain_order=True).len("n")


def scores(proposal, **answers):
    rows = docimo.report(filled_in(proposal, **answers)).rows
    return rows["n"].to_list(), pytest.approx(rows["sdi"].to_list())


def true_scores(table):
    means = table.group_by("course", maintain_order=True).agg(pl.mean_horizontal("^Q.$").mean())
    return [60] * 4, (25 * (means[:, 1] - 1)).to_list()


@pytest.mark.parametrize(("header", "asked"), [("n", {}), ("kpl", {"times": "kpl"})])
def test_rows_that_stand_for_several_answers(propose, table, header, asked):
    proposal = propose(counted(table).rename({"n": header}))
    assert scores(proposal, **asked, **FIVE_BEST) == true_scores(table)


def test_a_row_of_averages_under_each_course(propose, table):
    blocks = table.partition_by("course")
    averages = [block.mean().with_columns(course=pl.lit("Average")) for block in blocks]
    rows = [part.cast(pl.String) for pair in zip(blocks, averages, strict=True) for part in pair]
    assert scores(propose(pl.concat(rows)), **FIVE_BEST) == true_scores(table)


def test_an_export_that_was_pasted_twice(propose, table):
    numbered = table.with_row_index("Response ID")
    proposal = propose(pl.concat([numbered, numbered]))
    assert scores(proposal, repeats="first", **FIVE_BEST) == true_scores(table)


def test_a_rows_own_mean_is_no_question(propose, table):
    proposal = propose(table.with_columns(keski=pl.mean_horizontal("^Q.$").round().cast(int)))
    assert scores(proposal, **FIVE_BEST) == true_scores(table)


def test_a_course_that_is_asked_for_in_any_order(propose, table):
    shuffled = table.rename({"course": "Mikä kurssi?"}).sample(fraction=1, shuffle=True, seed=0)
    assert uses_of(propose(shuffled).files)["Mikä kurssi?"] == "? course"


def test_a_course_that_is_written_only_once_is_refused(propose, table):
    outline = table.with_columns(pl.when(pl.col("course").is_first_distinct()).then("course"))
    with pytest.raises(docimo.InputError, match="only in the first row of each block"):
        propose(outline)
    with pytest.raises(docimo.InputError, match="only in the first row of each block"):
        docimo.score(outline, unit="course", answers="Q1", **FIVE_BEST)


def test_the_counts_of_several_questions_in_one_row_are_refused(propose, table):
    with pytest.raises(docimo.InputError, match="Counts need a row for each course and question"):
        propose(counted(table).pivot(["question", "answer"], index="course").fill_null(0))


def test_a_majority_of_reversed_questions(propose, table):
    table = table.with_columns(Q2=6 - pl.col("Q2"), Q3=6 - pl.col("Q3"))
    with pytest.raises(docimo.InputError, match="decide 'Q2', 'Q3'"):
        docimo.report(filled_in(propose(table), reverse=False, **FIVE_BEST))


def test_a_long_table_keeps_next_terms_new_question(propose, table):
    long = table.with_columns(Why=pl.format("A remark, number {} of many", pl.int_range(ROWS)))
    long = long.cast(pl.String).unpivot(index="course", variable_name="question")
    proposal = propose(long)
    assert settings_of(proposal)["unscored"] == ["Why"]
    long.with_columns(pl.col("question").replace("Q3", "Q9")).write_csv(
        proposal.path.parent / "a.csv"
    )
    proposal.path.write_text(proposal.text.replace("[questions.Q3]", ""), encoding="utf-8")
    assert scores(proposal, **FIVE_BEST) == true_scores(table)


SHARES = {"Agree": [67, 45, 60, 50], "Neutral": [33, 30, 15, 25], "Disagree": [0, 15, 10, 20]}


def test_percentages_that_omit_an_answer_still_withhold(propose):
    proposal = propose(pl.DataFrame({"course": list("ABCD"), "n": [3, 20, 20, 20], **SHARES}))
    rows = docimo.report(proposal.path).rows
    assert rows.select("n", "withheld").rows() == [(3, True), (18, False), (17, False), (19, False)]


def test_students_beside_a_response_rate_may_be_the_enrolment(propose):
    sizes = {"Students": [15, 40, 40, 40], "Rate": ["20%", "50%", "50%", "50%"]}
    proposal = propose(pl.DataFrame({"course": list("ABCD"), **sizes, **SHARES}))
    assert proposal.to_fill_in == ("respondents",)


def test_an_unknown_outcome_is_not_left_out_of_the_pass_rate(propose):
    outcomes = {"Registered": [100, 50], "Passed": [60, 30], "Failed": [30, 15], "Poissa": [10, 5]}
    assert propose(pl.DataFrame({"course": ["A", "B"], **outcomes})).to_fill_in == ("not_passed",)


def test_rows_of_counts_and_of_percentages_are_not_added_up(propose):
    counts = {"Agree": [6, 60, 5, 25], "Neutral": [3, 30, 10, 50], "Disagree": [1, 10, 5, 25]}
    table = pl.DataFrame({"course": list("AABB"), "mitta": ["kpl", "pros"] * 2, **counts})
    assert docimo.report(propose(table).path).rows["n"].to_list() == [10, 20]


def test_codes_that_look_like_terms_stay_courses_beside_a_term(propose, table):
    codes = pl.col("course").replace({"ALG": "F23", "BOT": "S24", "CHE": "F24", "DAN": "S25"})
    proposal = propose(table.with_columns(codes, term=pl.lit("2024 Spring")))
    assert scores(proposal, **FIVE_BEST)[0] == [60] * 4


@pytest.fixture
def log(random):
    return pl.DataFrame(
        {
            "Student": [f"S{k // 2:04}" for k in range(40)],
            "Course": "ALG",
            "Exam date": [f"{k % 9 + 1} de marzo de {2020 + k % 2}" for k in range(40)],
            "Grade": random.integers(10, 31, 40),
        }
    )


def test_a_status_beside_the_grade_may_decide_the_pass(propose, log, random):
    proposal = propose(log.with_columns(Tila=random.choice(["ok", "refused"], 40)))
    assert uses_of(proposal.files)["Tila"] == "? result"


def test_an_exam_log_under_unknown_names_is_no_questionnaire(propose, log):
    log = log.with_columns(Alku=pl.lit("1 de octubre de 2019"))
    proposal = propose(log.rename({"Exam date": "Päivä", "Grade": "Arvosana", "Student": "Nro"}))
    assert proposal.to_fill_in == ("started", "attempted", "result", "passing", "as_of")
