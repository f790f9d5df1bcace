import io
import json
import math
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import docimo
from docimo import FitError, InputError, OutputError
from docimo.stats.boxcox import inverse

GERMAN = {"rating": "grade", "best": 1, "worst": 5, "factors": "size,semester"}


def courses(n=210, seed=0, size_effect=0.002):
    """Synthetic: the paper's model, in which large classes are rated worse."""
    rng = np.random.default_rng(seed)
    size, semester = rng.integers(10, 200, n), np.arange(n) % 7 + 1
    mu = inverse(-0.7 + size_effect * size - 0.05 * semester, -0.5)
    return pl.DataFrame(
        {
            "course": [f"{number:05}" for number in range(n)],
            "teacher": np.arange(n) // 5,
            "size": size,
            "semester": semester,
            "answers": size // 2,
            "grade": inverse(mu + rng.normal(0, 0.145, n), -0.5).clip(1, 5),
        }
    )


def adjust(table=None, **settings):
    if "respondents" not in settings:
        settings.setdefault("min_answers", 1)
    return docimo.adjust(courses() if table is None else table, **GERMAN | settings)


def with_cells(table, column, rows, value):
    return table.with_columns(table[column].clone().scatter(rows, value))


def as_json(result):
    result.write_json(buffer := io.BytesIO())
    return json.loads(buffer.getvalue())


def test_a_planted_effect_is_recovered_and_taken_out():
    result = adjust(courses(20_000))
    assert result.model.formula.lam == pytest.approx(-0.5, abs=0.1)
    assert np.corrcoef(result.rows["size"], result.rows["grade"])[0, 1] > 0.25
    assert abs(np.corrcoef(result.rows["size"], result.rows["adjusted"])[0, 1]) < 0.02
    known = adjust(courses(20_000), lam=-0.5)
    assert known.coefficients["estimate"].to_list() == pytest.approx([-0.7, 0.002, -0.05], 0.05)
    assert result.rows["expected"].mean() == pytest.approx(result.rows["grade"].mean(), abs=0.005)
    assert result.rows["outlier"].mean() == pytest.approx(0.05, abs=0.005)


@pytest.mark.parametrize(("rows", "noted"), [([4], True), ([4, 6], False)])
def test_a_category_of_one_row_is_named(rows, noted):
    table = courses().with_columns(room=pl.Series(["hall", "lab"] * 105))
    notes = adjust(with_cells(table, "room", rows, "hall."), factors="room").notes
    assert ("In 'room', only one row has 'hall.'" in " ".join(notes)) == noted


def test_a_number_whose_effect_rests_on_one_row_is_named():
    table = with_cells(courses().with_columns(rooms=1), "rooms", [4, 6], [2, 3])
    notes = " ".join(adjust(table, factors="size,rooms").notes)
    assert "'rooms' rests mostly on the one row where it is 3," in notes
    assert "'size' rests" not in notes


def test_intervals_in_rating_points_cover_the_planted_effect():
    nodes, weights = np.polynomial.hermite_e.hermegauss(15)

    def true_mean(size):
        mu = inverse(-0.7 + 0.002 * size - 0.05 * np.arange(1, 8), -0.5)
        ratings = inverse(mu[:, None] + 0.145 * nodes, -0.5).clip(1, 5)
        return (ratings @ weights).mean() / weights.sum()

    effects = [adjust(courses(140, seed)).model.effects[0] for seed in range(400)]
    truths = [true_mean(effect.end) - true_mean(effect.start) for effect in effects]
    covered = np.mean([e.low <= truth <= e.high for e, truth in zip(effects, truths, strict=True)])
    print(f"{covered=}", np.mean([e.points for e in effects]), np.mean(truths))
    assert 0.93 <= covered <= 0.97
    assert np.mean([effect.points for effect in effects]) == pytest.approx(np.mean(truths), 0.03)


@pytest.mark.parametrize(("best", "worst"), [(5, 1), (0, 4), (4, 0), (2, -2)])
def test_the_scales_direction_and_origin_change_nothing(best, worst):
    sign = 1 if worst > best else -1
    plain = adjust()
    moved = courses().with_columns(grade=best + sign * (pl.col("grade") - 1))
    other = adjust(moved, best=best, worst=worst)
    for field in ("adjusted", "expected"):
        assert other.rows[field].to_numpy() == pytest.approx(best + sign * (plain.rows[field] - 1))
    assert other.effects["points"].to_numpy() == pytest.approx(sign * plain.effects["points"])
    assert other.verdict() == plain.verdict()
    assert "points worse than courses at" in other.verdict().splitlines()[0]


def test_empty_cells_stay_in_the_output_and_out_of_the_fit():
    gappy = with_cells(with_cells(courses(), "grade", [0, 1], None), "size", [2], None)
    result = adjust(gappy)
    assert result.rows["adjusted"].to_list()[:3] == [None] * 3
    assert result.rows["grade"][2] == gappy["grade"][2]
    assert result.rows[3:].equals(adjust(gappy[3:]).rows)
    assert "2 rows with an empty rating and 1 row with an empty factor" in " ".join(result.notes)


def test_a_withheld_row_shows_nothing_and_moves_nothing():
    table = with_cells(courses(), "answers", [0, 1, 2], [4, None, 5])
    table = table.with_columns(clarity=pl.col("grade") / 2, fives=pl.lit(3))
    result = adjust(table, respondents="answers")
    assert result.rows["withheld"].to_list()[:4] == [True, True, False, False]
    shown = {name for name, cell in result.rows.row(0, named=True).items() if cell is not None}
    assert shown == {"course", "answers", "withheld"}
    other = adjust(with_cells(table, "grade", [0, 1], 5.0), respondents="answers")
    assert as_json(other) == as_json(result)
    keyed = adjust(table, respondents="answers", unit="course,semester").rows.row(0, named=True)
    shown = {name for name, cell in keyed.items() if cell is not None}
    assert shown == {"course", "semester", "answers", "withheld"}


@pytest.mark.parametrize(
    "order",
    [
        "course size semester answers grade median fives remark",
        "remark course size semester answers grade median fives",
        "size semester answers grade remark fives median",
        "size fives semester answers grade median",
    ],
)
def test_no_other_cell_of_a_withheld_row_reaches_the_output(order):
    def published(median, fives, remark, size):
        table = with_cells(courses(30), "answers", [0], 1).with_columns(
            median=pl.Series([median] + [2] * 29),
            fives=pl.Series([fives, *range(2, 31)]),
            remark=pl.Series([remark] + [f"Lecture {n} was long." for n in range(29)]),
        )
        table = with_cells(table, "size", [0], size).select(order.split())
        return as_json(adjust(table, respondents="answers"))

    assert published(1, 0, "Loved it", 20) == published(5, 1, "Dreadful", 21)


@pytest.mark.parametrize("threshold", [None, 2, 0])
def test_without_respondents_only_a_threshold_of_one_will_do(threshold):
    message = "1 or more" if threshold == 0 else "--respondents.*--min-answers 1"
    with pytest.raises(InputError, match=message):
        adjust(min_answers=threshold)
    assert not adjust(min_answers=1).rows["withheld"].any()


def test_percentages_are_ratings_and_numeric_factors():
    path = Path(__file__).parents[1] / "cases" / "percent_rating.csv"
    rows = adjust(path, rating="Would recommend", best=100, worst=0, factors="Study hours").rows
    assert (rows["adjusted"].count(), rows["Would recommend"][0]) == (14, 97.3)
    signed = adjust(courses().with_columns(size=pl.format("{} %", "size")))
    assert signed.rows.equals(adjust().rows)


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("value", [1.0, 2.5, 5.0])
@pytest.mark.parametrize("semester", [1, 4])
def test_a_group_of_equal_ratings_comes_out_as_average(method, value, semester):
    own = pl.col("semester") == semester
    table = courses().with_columns(grade=pl.when(own).then(value).otherwise("grade"))
    result = adjust(table, factors="semester", categorical="semester", method=method, lam=-0.5)
    average = float(inverse(result.model.formula.mean, -0.5))
    assert result.rows.filter(own)["adjusted"].to_numpy() == pytest.approx(average, abs=1e-5)
    assert all(c["se"] > 0 and 0 <= c["p"] <= 1 for c in as_json(result)["model"]["coefficients"])


def test_ratings_that_no_lambda_makes_symmetric_stay_untransformed():
    result = adjust(with_cells(courses(), "grade", list(range(150)), 1.0))
    assert (result.model.formula.lam, result.model.lambda_from) == (1, "fallback")
    assert result.rows["adjusted"].is_between(1, 5).all()
    assert result.rows["capped"].any()
    assert any("No λ" in note for note in result.notes)


def test_a_perfect_group_does_not_hide_the_other_effects():
    first = pl.col("semester") <= 2
    table = courses(700).with_columns(
        grade=pl.when(first).then(1.0).otherwise(pl.col("grade") + 0.5).clip(1, 5)
    )
    result = adjust(table, categorical="semester")
    assert (result.model.formula.lam, result.model.lambda_from) == (1, "boundary")
    assert result.model.effects[0].low > 0.1
    forced = adjust(table, categorical="semester", lam=1.5)
    assert forced.model.effects[0].points < 0.05
    assert any("can hide the other factors" in note for note in forced.notes)


def test_the_papers_outliers_leave_the_fit_but_are_adjusted():
    result = adjust(factors="semester", method="paper", lam=-0.5)
    assert 0 < result.rows["outlier"].sum() == 210 - result.model.n
    assert result.rows["adjusted"].count() == 210
    assert (result.covariance == result.fisher_covariance).all()
    test = result.model.tests[0]
    assert test.p == pytest.approx(math.erfc(math.sqrt(test.statistic / 2)))


def test_any_hypothesis_can_be_tested_in_three_spellings():
    result = adjust(categorical="semester", cluster="teacher")
    whole = result.test(np.eye(8)[2:])
    assert (whole.df, whole.p) == (6, pytest.approx(result.model.tests[1].p))
    beta, weights = result.coefficients["estimate"].to_numpy(), np.array([0, 0, 1, -1, 0, 0, 0, 0])
    test = result.test(weights, 0.1)
    variance = weights @ result.covariance @ weights
    assert test.statistic == pytest.approx((weights @ beta - 0.1) ** 2 / variance)
    assert result.test({"semester=2": 1, "semester=3": -1}, 0.1) == test
    assert result.test("0 0 1 -1 0 0 0 0 = 0.1; 0,0,2,-2,0,0,0,0=0.2") == test


def test_a_factor_can_count_by_doublings(tmp_path):
    result = adjust(log="size")
    by_hand = adjust(courses().with_columns(pl.col("size").log(2)))
    assert result.coefficients["term"][1] == "log2(size)"
    assert result.rows["adjusted"].to_numpy() == pytest.approx(by_hand.rows["adjusted"])
    assert result.model.effects[0].points == pytest.approx(by_hand.model.effects[0].points)
    assert result.model.effects[0].end == adjust().model.effects[0].end
    result.save_model(tmp_path / "model.json")
    again = docimo.adjust(with_cells(courses(), "size", [0], 2), model=tmp_path / "model.json")
    assert again.rows["adjusted"][1:].equals(result.rows["adjusted"][1:])
    assert again.rows["extrapolated"].arg_true().to_list() == [0]


def test_clusters_ignore_letter_case_and_an_empty_one_stands_alone():
    table = courses().with_columns(teacher=pl.format("t{}", "teacher"))
    result = adjust(with_cells(table, "teacher", [0, 1, 2], ["T0 ", None, None]), cluster="teacher")
    assert result.model.clusters == 42 + 2


def test_an_input_column_named_like_a_field_is_kept():
    result = adjust(courses().rename({"grade": "adjusted"}), rating="adjusted")
    assert result.rows["adjusted (input)"].to_list() == courses()["grade"].to_list()
    assert result.rows["adjusted"].equals(adjust().rows["adjusted"])


@pytest.mark.parametrize(
    ("table", "settings", "error", "message"),
    [
        (courses(7), {}, FitError, "Too few rows.* 7 rows.*at least 8"),
        (courses(9), {"categorical": "semester"}, FitError, "Too few rows.*at least 11"),
        (courses().with_columns(grade=1), {}, FitError, "Every rating used is 1"),
        (courses().with_columns(size=9), {}, FitError, "'size' is constant"),
        (courses().with_columns(size="semester"), {}, FitError, "collinear"),
        (courses().with_columns(teacher=1), {"cluster": "teacher"}, FitError, "names 1 cluster"),
        (None, {"respondents": "answers", "min_answers": 500}, FitError, "Every row is withheld"),
        (with_cells(courses(), "grade", [4], 5.2), {}, InputError, "row 5, column 'grade'.*5.2"),
        (with_cells(courses(), "size", [4], 0), {"log": "size"}, InputError, "row 5.*logarithm"),
        (None, {"log": "size", "categorical": "size"}, InputError, "cannot be under --log"),
        (courses().with_columns(grade=0.9), {"best": 100, "worst": 0}, InputError, "97% as 0.97"),
        (None, {"best": None}, InputError, "never guessed"),
        (None, {"best": 5}, InputError, "two different numbers"),
        (None, {"rating": None}, InputError, "--rating"),
        (None, {"factors": None}, InputError, "--for"),
        (None, {"factors": "size,Grade"}, InputError, "cannot also be a factor"),
        (None, {"lam": math.nan}, InputError, "--lambda"),
        (None, {"method": "robust"}, InputError, "'default' or 'paper'"),
        (None, {"tests": "0 1 = 0"}, InputError, "needs 3 weights"),
        (None, {"model": "model.json"}, InputError, "settles --best, --worst, --for"),
    ],
)
def test_refusals_name_the_cause(table, settings, error, message):
    with pytest.raises(error, match=message):
        adjust(table, **settings)


class TestSavedModel:
    @pytest.fixture
    def path(self, tmp_path):
        fitted = adjust(categorical="semester", respondents="answers", min_answers=8)
        fitted.save_model(tmp_path / "model.json")
        return tmp_path / "model.json"

    def test_it_gives_the_figures_of_the_fit_one_row_at_a_time(self, path):
        fitted = adjust(categorical="semester", respondents="answers", min_answers=8)
        fields = ["withheld", "grade", "expected", "adjusted"]
        assert fitted.rows["withheld"].any()
        assert docimo.adjust(courses(), model=path).rows[fields].equals(fitted.rows[fields])
        alone = docimo.adjust(courses()[3], model=fitted.model)
        assert alone.rows["adjusted"][0] == pytest.approx(fitted.rows["adjusted"][3])
        assert as_json(alone)["model"] == json.loads(path.read_text())

    def test_a_teacher_can_recompute_their_figure(self, path):
        saved = json.loads(path.read_text())
        lam, beta = saved["lambda"], {c["term"]: c["estimate"] for c in saved["coefficients"]}
        y = (2.4**lam - 1) / lam
        mu = (1 + lam * (beta["intercept"] + 150 * beta["size"] + beta["semester=3"])) ** (1 / lam)
        by_hand = (1 + lam * (saved["mean"] + y - mu)) ** (1 / lam)
        mine = pl.DataFrame({"Size": [150], "semester": ["3"], "grade": [2.4], "answers": 9})
        assert docimo.adjust(mine, model=path).rows["adjusted"][0] == pytest.approx(by_hand)

    def test_rows_far_outside_the_fitted_range_are_flagged(self, path):
        new = pl.DataFrame({"size": [100.0, 210, 400, 1e9, -1e9], "semester": 2, "grade": 2.0})
        rows = docimo.adjust(new, model=path, min_answers=1).rows
        assert rows["extrapolated"].to_list() == [False, False, True, True, True]
        assert rows["adjusted"].is_between(1, 5).all()
        assert rows["expected"].is_between(1, 5).all()

    def test_an_unseen_category_names_its_row(self, path):
        new = pl.DataFrame({"size": 30, "semester": [1, 2, 8], "grade": [None, 2.0, 2.0]})
        with pytest.raises(InputError, match=r"row 3, column 'semester'.*not seen.*'8'"):
            docimo.adjust(new, model=path, min_answers=1)

    def test_new_rows_need_their_respondents_too(self, path):
        with pytest.raises(InputError, match=r"fewer than 8 students.*--respondents"):
            docimo.adjust(courses().drop("answers"), model=path)

    def test_a_table_with_nothing_to_adjust_still_has_its_rows(self, path, tmp_path):
        result = docimo.adjust(courses(3).with_columns(answers=2), model=path)
        assert result.rows["withheld"].all()
        assert "No rating could be adjusted" in result.save_report(tmp_path / "out").read_text()

    @pytest.mark.parametrize(
        ("change", "message"),
        [
            ({"version": 2}, "version 2"),
            ({"format": "other"}, "not a saved model"),
            ({"lambda": "half"}, "no valid 'lambda'"),
            ({"sigma2": -1}, "out of range"),
            ({"mean": math.nan}, "not finite"),
            ({"mean": 99}, "outside the scale"),
            ({"worst": 1}, "no valid 'best'"),
            ({"coefficients": []}, "do not match"),
        ],
    )
    def test_a_damaged_file_is_refused(self, path, change, message):
        path.write_text(json.dumps(json.loads(path.read_text()) | change))
        with pytest.raises(InputError, match=message):
            docimo.adjust(courses(), model=path)

    def test_it_replaces_a_model_and_no_other_file(self, path, write):
        adjust().save_model(path)
        assert len(json.loads(path.read_text())["coefficients"]) == 3
        theirs = write("ratings.csv", "a,b\n1,2\n")
        with pytest.raises(OutputError, match="left as it is"):
            adjust().save_model(theirs)
        assert theirs.read_text() == "a,b\n1,2\n"
