import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import docimo

FIVE = {"unit": "course", "answers": "Q1", "best": 5, "worst": 1}
FLAGS = ("--unit", "course", "--answers", "Q1", "--best", 5, "--worst", 1)
FIGURES = ["raw", "fair", "fair_low", "fair_high", "effect", "effect_sd", "band", "rank_low"]


@pytest.fixture(scope="module")
def answers():
    """Synthetic: 30 courses in three terms, where every 10 students cost 0.2 logits."""
    random = np.random.default_rng(0)
    size = random.integers(6, 60, 90)
    run = np.repeat(np.arange(90), size)
    latent = random.normal(0, 0.8, 30)[run // 3] + random.normal(0, 0.3, 90)[run] - 0.02 * size[run]
    student = random.integers(300, size=len(run))
    latent += random.normal(0, 0.6, 300)[student]
    marks = 1 + np.searchsorted([-3, -2, -1, 0.3], latent + random.logistic(size=(2, len(run))))
    return pl.DataFrame(
        {
            "course": [f"{r // 3:05}" for r in run],
            "term": [f"{2021 + r % 3}" for r in run],
            "student": student,
            "size": size[run],
            "room": np.array(["hall", "lab"])[run % 2],
            "Q1": marks[0],
            "Q2": marks[1],
        }
    )


@pytest.fixture
def saved(answers, tmp_path):
    def save(data=answers):
        data.write_csv(tmp_path / "answers.csv")
        return tmp_path / "answers.csv"

    return save


def plus(answers, rows=1, **cells):
    """With some more rows, which are like the first except in the given cells."""
    extra = answers[[0] * rows].with_columns(**{name: pl.lit(v) for name, v in cells.items()})
    return pl.concat([answers, extra], how="vertical_relaxed")


def test_the_command_prints_rows_and_models(cli, saved, answers):
    model = ("--for", "size,room", "--offering", "term", "--rater", "student")
    out = cli("fair", saved(), *FLAGS, *model, "--format", "json").json
    (fitted,), rows = out["model"], pl.DataFrame(out["rows"])
    assert rows.columns[:13] == [
        *("course", "question", "n", "withheld", "raw", "fair", "fair_low", "fair_high"),
        *("effect", "effect_sd", "band", "rank_low", "rank_high"),
    ]
    scores = docimo.score(answers, **FIVE).rows
    assert_frame_equal(
        rows["course", "n", "raw"],
        scores["course", "n", "sdi"].rename({"sdi": "raw"}),
        check_dtypes=False,
    )
    assert (fitted["question"], fitted["converged"], len(fitted["thresholds"])) == ("Q1", True, 4)
    assert all(fitted["variances"][kind] > 0 for kind in ("unit", "offering", "rater"))
    size, room = fitted["coefficients"]
    assert (size["term"], room["term"]) == ("size", "room=lab")
    assert size["estimate"] == pytest.approx(-0.02, abs=2 * size["se"])
    assert size["p"] < 0.001 < room["p"]
    assert fitted["worth"][0]["low"] < fitted["worth"][0]["points"] < fitted["worth"][0]["high"] < 0
    steps = rows["raw"] + rows["step_evidence"] + rows["step_raters"] + rows["step_factors"]
    assert (steps - rows["fair"]).abs().max() < 1e-9
    assert "not separable" in cli("fair", saved(), *FLAGS).out


def test_the_band_and_ranks_follow_the_interval(answers):
    rows = docimo.fair(answers, offering="term", **FIVE).rows
    assert set(rows["band"]) == {"above", "typical", "below"}
    assert ((rows["band"] == "above") == (rows["fair_low"] > rows["typical"])).all()
    assert ((rows["band"] == "below") == (rows["fair_high"] < rows["typical"])).all()
    rank = rows["fair"].rank(descending=True)
    assert ((rows["rank_low"] <= rank) & (rank <= rows["rank_high"])).all()


def test_counts_long_tables_row_order_and_direction_change_nothing(answers):
    model = {"unit": "course", "offering": "term", "factors": "size"}
    plain = docimo.fair(answers, answers="Q1", best=5, worst=1, **model).rows[FIGURES]
    counted = answers.pivot(
        "Q1", index=["course", "term", "size"], values="Q2", aggregate_function="len"
    )
    long = answers.unpivot("Q1", index=["course", "term", "size"]).sample(
        fraction=1, shuffle=True, seed=0
    )
    for other in (
        docimo.fair(counted, counts=list("54321"), **model),
        docimo.fair(long, question="variable", answers="value", best=5, worst=1, **model),
        docimo.fair(
            answers.with_columns(Q1=6 - pl.col("Q1")), answers="Q1", best=1, worst=5, **model
        ),
    ):
        assert_frame_equal(other.rows[FIGURES], plain, abs_tol=1e-4)


def test_a_float_factor_in_a_frame_is_not_mistaken_for_thousands(answers):
    plain = docimo.fair(answers, factors="size", **FIVE).models[0].coefficients[0]
    scaled = answers.with_columns(size=(1 + (10 * pl.col("size") + 1) / 1000).round(3))
    assert docimo.fair(scaled, factors="size", **FIVE).models[0].coefficients[0].estimate == (
        pytest.approx(100 * plain.estimate, rel=1e-4)
    )


@pytest.mark.parametrize("small", [{"course": "small"}, {"term": "2030"}])
def test_withheld_answers_move_no_published_figure(answers, small):
    one, other = (
        docimo.fair(plus(answers, 4, Q1=mark, **small), offering="term", factors="size", **FIVE)
        for mark in (1, 5)
    )
    assert_frame_equal(one.rows, other.rows, check_exact=True)
    assert one.models == other.models
    assert any("fewer than 5 people: 1 " in note for note in one.notes)
    if "course" in small:
        row = one.rows.row(-1)
        assert row[:4] == ("small", "Q1", 4, True)
        assert set(row[4:]) == {None}
    else:
        assert one.rows["left_out"][0] == 1


def test_a_factor_can_count_by_doublings(answers):
    by_hand = docimo.fair(answers.with_columns(pl.col("size").log(2)), factors="size", **FIVE)
    result = docimo.fair(answers, log="size", **FIVE)
    assert_frame_equal(result.rows, by_hand.rows, abs_tol=1e-6)
    (model,) = result.models
    assert model.coefficients[0].term == "log2(size)"
    assert {model.worth[0].start, model.worth[0].end} <= set(answers["size"])


@pytest.mark.parametrize(("column", "nouns"), [("Teacher", "teachers"), ("d", "units")])
def test_units_are_called_by_their_column_if_it_is_a_usual_word(answers, column, nouns):
    result = docimo.fair(answers.rename({"course": column}), **FIVE | {"unit": column})
    assert result.verdict().startswith(f"Q1: of 30 {nouns}, ")


def test_the_threshold_counts_people_not_answers(answers):
    rows = docimo.fair(plus(answers, 9, course="one rater"), rater="student", **FIVE).rows
    assert rows.row(-1)[:5] == ("one rater", "Q1", 9, True, None)


@pytest.mark.parametrize(("rows", "rater"), [(4, None), (9, "student")])
def test_a_category_of_few_people_gets_no_coefficient(answers, rows, rater):
    with pytest.raises(docimo.FitError, match="'room' is 'attic' for fewer than 5 people"):
        docimo.fair(plus(answers, rows, room="attic"), factors="room", rater=rater, **FIVE)


def test_a_rare_value_is_named_as_it_was_typed_under_log(answers):
    with pytest.raises(docimo.FitError, match="'size' is '64' for fewer than 5 people"):
        docimo.fair(plus(answers.with_columns(size=8), 4, size=64), log="size", **FIVE)


@pytest.mark.parametrize("rater", [None, "student"])
@pytest.mark.parametrize("rare", [[2, 3], [2, 2, 3, 3], [2, 3, 4, 5, 6, 900]])
def test_a_number_whose_effect_rests_on_a_few_people_is_refused(answers, rare, rater):
    data = answers.with_columns(attempt=1)
    for number, value in enumerate(rare):
        data = plus(data, attempt=value, student=1000 + number)
    with pytest.raises(docimo.FitError, match="'attempt' rests on fewer than 5 people"):
        docimo.fair(data, factors="room,attempt", rater=rater, **FIVE)
    assert docimo.fair(data, factors="attempt", min_answers=1, **FIVE).models[0].converged


def test_one_person_with_many_rows_cannot_carry_an_effect(answers):
    data = plus(answers.with_columns(attempt=1), 10, attempt=2, student=1000)
    data = plus(data, 10, attempt=3, student=1000)
    with pytest.raises(docimo.FitError, match="'attempt' rests on fewer"):
        docimo.fair(data, factors="attempt", rater="student", **FIVE)


def test_two_factors_that_differ_for_one_person_are_refused(answers):
    data = plus(answers.with_columns(booked="room"), booked="lab")
    with pytest.raises(docimo.FitError, match="rests on fewer than 5 people"):
        docimo.fair(data, factors="room,booked", **FIVE)


def test_a_value_that_is_rare_within_very_different_units_is_refused():
    random = np.random.default_rng(0)
    course = np.repeat(np.arange(4), 100)
    latent = np.array([-3, 3, 3, -3])[course] + random.logistic(size=400)
    data = pl.DataFrame(
        {"course": course, "year": course, "Q1": np.digitize(latent, [-3, 0, 3]) + 1}
    )
    with pytest.raises(docimo.FitError, match="'year' rests on fewer"):
        docimo.fair(plus(data, year=3), factors="year", **FIVE)
    assert docimo.fair(data, factors="year", **FIVE).models[0].converged


def test_five_people_can_carry_an_effect(answers):
    data = answers.with_columns(attempt=1 + (pl.int_range(pl.len()) % 700 == 0))
    assert data["attempt"].sum() == data.height + 5
    assert docimo.fair(data, factors="size,attempt", **FIVE).models[0].converged


def test_rows_without_a_factor_are_accounted_for(answers):
    result = docimo.fair(plus(answers, 7, size=None), factors="size", **FIVE)
    assert "set aside 7 (7 with no 'size')" in result.notes[0]
    assert_frame_equal(result.rows, docimo.fair(answers, factors="size", **FIVE).rows)


def test_one_note_tells_what_is_left_out_of_all_questions(answers):
    data = plus(plus(answers, 4, course="small"), 5, course="half")
    data = data.with_columns(Q2=pl.when(pl.int_range(pl.len()) < pl.len() - 1).then("Q1"))
    result = docimo.fair(data, **FIVE | {"answers": "Q1,Q2"})
    assert [note for note in result.notes if "Left out" in note] == [
        "Left out, with answers from fewer than 5 people on a question: up to 2 courses."
    ]


def test_a_question_without_a_fit_has_no_figures(answers):
    result = docimo.fair(answers.with_columns(Q2=5), **FIVE | {"answers": "Q1,Q2"})
    assert [model.converged for model in result.models] == [True, False]
    assert result.rows.filter(question="Q2")[FIGURES].null_count().row(0) == (30,) * len(FIGURES)
    assert "No fair scores for 'Q2'. Every answer is the same" in result.notes[-1]


@pytest.mark.parametrize(
    ("change", "settings", "note"),
    [
        ({"term": pl.lit("2021")}, {"offering": "term"}, "courses or none have more than one run"),
        ({"Q1": pl.col("Q1").replace(2, 1)}, {}, "Nobody answered '2'"),
        ({"Q1": 1 + pl.int_range(pl.len()) % 5}, {}, "all get the same fair score"),
        (
            {"student": pl.col("student") + 1000 * (pl.col("course") < "00015")},
            {"rater": "student"},
            "2 groups that share no course",
        ),
        ({"size": pl.col("size").replace(59, 900)}, {"factors": "size"}, "count by doublings"),
        ({}, {"answers": "Q1,Q2", "middle": "Q2"}, "No fair scores for 'Q2'"),
    ],
)
def test_awkward_data_give_a_sound_result_and_a_note(answers, change, settings, note):
    result = docimo.fair(answers.with_columns(**change), **FIVE | settings)
    assert any(note in text for text in result.notes)
    rows = result.rows
    assert ((rows["fair_low"] < rows["fair"]) & (rows["fair"] < rows["fair_high"])).sum() == 30


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        (lambda a: a, ("--where", "course=00001"), "answers.csv: There is a single course"),
        (lambda a: a, ("--min-answers", 999), "No course has answers from 999 or more people"),
        (lambda a: a.with_columns(size=7), ("--for", "size"), "'size' is constant"),
        (lambda a: a.with_columns(half=pl.col("size") / 2), ("--for", "size,half"), "collinear"),
        (lambda a: a.with_columns(top=(pl.col("Q1") == 5) * 1), ("--for", "top"), "'top' has no"),
        (lambda a: plus(a.head(99), size="many"), ("--for", "size"), "row 101, column 'size'"),
        (lambda a: plus(a.head(99), term=None), ("--offering", "term"), "row 101, column 'term'"),
        (lambda a: plus(a.head(99), student=None), ("--rater", "student"), "row 101, column 'stu"),
        (lambda a: plus(a.head(99), size=0), ("--log", "size"), "row 101, column 'size': 0 has"),
        (lambda a: a, ("--log", "room"), "'room' names categories"),
        (lambda a: a, ("--log", "Size", "--categorical", "size"), "'size' names categories"),
        (lambda a: a.with_columns(size=None), ("--for", "size"), "the column 'size' is empty"),
        (lambda a: a, ("--for", "Course"), "'course' is what is scored"),
        (lambda a: a, ("--rater", "course"), "'course' is what is scored"),
        (lambda a: a, ("--for", "sise"), "Did you mean 'size'?"),
        (lambda a: a, ("--rater", "student", "--respondent", "room"), "no other respondent"),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, saved, answers, change, flags, message):
    assert message in cli("fair", saved(change(answers)), *FLAGS, *flags).refusal


@pytest.mark.parametrize("questions", ["Q1", "Q1,Q2"])
def test_the_report(answers, tmp_path, check_pages, browser_page, questions):
    hostile = "<script>$x$ & a name that is much too long for a chart"
    data = plus(answers.filter(pl.col("course") < "00012"), 3, course="small")
    data = data.with_columns(pl.col("course").replace("00001", hostile))
    model = {"factors": "size", "offering": "term", "rater": "student", "answers": questions}
    result = docimo.fair(data, **FIVE | model)
    folder = result.save_report(tmp_path / "report").parent
    check_pages(folder, ["index.html", "units/00000.html", "units/small.html", "methods.html"])
    assert "There is no fair score" in (folder / "units/small.html").read_text()

    browser_page.goto((folder / "index.html").as_uri())
    browser_page.get_by_role("link", name=hostile).click()
    lines = [
        row.locator("td").all_inner_texts() for row in browser_page.locator(".short tbody tr").all()
    ]
    own = result.rows.filter(course=hostile)
    assert len(lines) == 5
    assert int(lines[0][1]) == pytest.approx(own["raw"].mean(), abs=0.5)
    assert int(lines[-1][1]) == pytest.approx(own["fair"].mean(), abs=0.5)
    changes = [int(change.replace("−", "-")) for change, _ in lines[1:-1]]
    assert int(lines[0][1]) + sum(changes) == int(lines[-1][1])
