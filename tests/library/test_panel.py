import json

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import docimo
from docimo.library.panel import example_grid


def grid(**teachers):
    count = len(next(iter(teachers.values())))
    return pl.DataFrame({"indicator": [f"i{number}" for number in range(count)], **teachers})


def by_experts(sheets):
    rows = [(*key, "pace", low, low + 0.05) for key, low in sheets.items()]
    return pl.DataFrame(rows, ["expert", "teacher", "indicator", "low", "high"], orient="row")


@pytest.mark.parametrize("solver", ["gradient", "genetic"])
@pytest.mark.parametrize(
    ("data", "order", "note"),
    [
        (grid(A=["good", "fair"], B=["good", "fair"]), "A = B", "same grades for all"),
        (grid(A=["0.7", "0.6"], B=["0.7", "0.6"]), "A = B", "Every grade is exact"),
        (grid(A=["0", "0"], B=["0", "0"]), "A = B", "Every grade is exact"),
        (grid(A=["0.7", "0.6"], B=["0.8", "0.9"], C=["0.7", "0.6"]), "B > A = C", "exact"),
        (grid(A=["0.1", "0.2"], B=["0.3", "0"]), "A = B", "exact"),
        (grid(A=["good"], B=["excellent"], C=["good"]), "B > A = C", "one indicator"),
        (grid(A=["-3 to -2", "-1"], B=["1-2", "0"]), "B > A", "grid"),
    ],
)
def test_degenerate_panels_have_a_sensible_result(data, order, note, solver):
    result = docimo.panel(data, solver=solver, draws=100)
    assert result.order == order
    assert note in " ".join(result.notes)
    assert result.rows["p_first"].sum() == pytest.approx(1)
    assert sum(result.model["weights"].values()) == pytest.approx(1)
    tables = (result.rows, result.weights, result.wins, result.profiles, result.comparisons)
    json.dumps([result.model, *(table.to_dicts() for table in tables)], allow_nan=False)


def test_leniency_cancels_and_disagreement_ties():
    lenient = {("x", "A"): 0.9, ("x", "B"): 0.8, ("y", "A"): 0.4, ("y", "B"): 0.3}
    assert docimo.panel(by_experts(lenient)).order == "A > B"
    divided = docimo.panel(by_experts(lenient | {("y", "B"): 0.5}))
    assert divided.order == "A = B"
    assert divided.rows["p_first"].to_list() == [0.5, 0.5]


def test_fixed_weights_decide_alone():
    data = grid(A=["excellent", "fair"], B=["fair", "excellent"])
    assert docimo.panel(data).order == "A = B"
    result = docimo.panel(data, weights={"i0": 9, "i1": 1})
    assert result.order == "A > B"
    assert result.model["weights"] == pytest.approx({"i0": 0.9, "i1": 0.1})
    assert result.weights["share"].to_list() == pytest.approx([0.75, 0.25])
    shares = pl.DataFrame({"indicator": ["i1", "i0"], "share": ["25%", "75%"]})
    assert_frame_equal(docimo.panel(data, weights=shares).rows, result.rows)


def test_a_partial_order_is_not_written_as_a_chain():
    result = docimo.panel(grid(A=["0.6-0.8"], B=["0.7-0.9"], C=["0.8-1"], D=["0.1-0.2"]))
    assert result.order == "{A, B, C} > D"
    assert result.rows["rank_low", "rank_high"].rows() == [(2, 3), (1, 3), (1, 2), (4, 4)]
    assert "Unbeaten: B and C. A, B and C overlap" in result.verdict()
    assert result.wins.filter(teacher="C", opponent="B")["share"][0] == pytest.approx(
        7 / 8, abs=0.03
    )


def test_a_share_near_the_line_is_called_close():
    assert "close call (A over B)" in docimo.panel(grid(A=["0.95"], B=["0-1"])).notes[-2]
    assert "close call" not in " ".join(docimo.panel(grid(A=["0.7"], B=["0-1"])).notes)


def test_strong_and_weak_indicators():
    standings = docimo.panel(example_grid(), weights="equal").profiles
    assert standings.filter(teacher="T4", standing="weak")["indicator"].to_list() == ["C8"]
    strong = standings.filter(teacher="T2", standing="strong")
    assert strong["indicator"].to_list() == ["C2", "C8", "C14"]
    assert strong["others"].to_list() == pytest.approx([0.825, 0.825, 0.85])


def test_a_teacher_with_too_few_experts_is_withheld_and_changes_nothing():
    sheets = {("x", "A"): 0.9, ("x", "C"): 0.8, ("y", "A"): 0.4, ("y", "C"): 0.3}
    result = docimo.panel(by_experts(sheets | {("z", "B"): 0.5}), min_answers=2)
    assert result.rows.row(1) == ("B", 1, True, *[None] * 8)
    assert_frame_equal(result.rows.filter(withheld=False), docimo.panel(by_experts(sheets)).rows)


def test_the_unit_of_the_grades_changes_no_weight():
    low = np.random.default_rng(0).integers(5, 10, 24) / 10
    names = {"teacher": np.repeat(list("ABCD"), 6), "indicator": np.tile(list("uvwxyz"), 4)}
    small = pl.DataFrame({**names, "low": low, "high": low + 0.1})
    large = small.with_columns(pl.col("low", "high") * 100 + 5)
    weights = [docimo.panel(data).model["weights"] for data in (small, large)]
    assert weights[1] == pytest.approx(weights[0], abs=1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"draws": 10**12}, r"limit of 2,000,000.*--draws 400000"),
        ({"draws": 1}, "--draws must be a whole number from 2"),
        ({"draws": 10.5}, "--draws must be a whole number"),
        ({"seed": -1}, "--seed must be a whole number from 0"),
        ({"solver": "genetc"}, "Did you mean 'genetic'"),
        ({"min_answers": 5}, "Fewer than two teachers"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(docimo.InputError, match=message):
        docimo.panel(example_grid(), **options)


def test_too_many_teachers_are_refused():
    with pytest.raises(docimo.InputError, match="limit is 2,000 teachers"):
        docimo.panel(pl.DataFrame({"teacher": range(2_001), "pace": 1}), draws=2)


@pytest.mark.parametrize(
    ("other", "scale", "expected"),
    [
        ("80", {"worst": 0, "best": 100}, 95),
        ("80", {"worst": 0}, 95),
        ("80", {}, 95),
        ("8", {"worst": 0, "best": 10}, 9.5),
        ("0.8", {}, 0.95),
        ("good", {}, 0.95),
        ("fine", {"grades": {"fine": (60, 80), "top": (80, 100)}}, 95),
        ("fine", {"grades": {"fine": "60-80%"}, "best": 100}, 95),
    ],
)
def test_a_percentage_is_that_part_of_the_best_grade(other, scale, expected):
    names = {"teacher": ["Ann", "Bo"]}
    cells = ["95%", other]
    frames = [names | {"pace": cells}, names | {"indicator": "pace", "grade": cells}]
    if other in ("8", "80"):
        frames.append(names | {"indicator": "pace", "low": cells, "high": cells})
    for frame in frames:
        result = docimo.panel(pl.DataFrame(frame), draws=20, **scale)
        assert (result.order, result.profiles["grade"][0]) == ("Ann > Bo", expected)


def test_a_fraction_on_a_scale_to_100_is_pointed_out():
    grid = pl.DataFrame({"teacher": ["Ann", "Bo", "Cy"], "pace": [80.0, 0.95, 70.0]})
    assert "stores 95% as 0.95" in " ".join(docimo.panel(grid, worst=0, best=100).notes)


def test_indicators_keep_the_offices_order_which_changes_no_figure():
    grid = pl.DataFrame(
        {
            "teacher": ["Ann", "Bo", "Cy"],
            "pace": ["good", "fair", "poor"],
            "aims": ["fair", "good", "good"],
            "clarity": ["excellent", "good", "fair"],
        }
    )
    own = docimo.panel(grid, draws=50)
    assert own.weights["indicator"].to_list() == ["pace", "aims", "clarity"]
    listing = pl.DataFrame({"indicator": ["clarity", "pace", "aims"]})
    listed = docimo.panel(grid, draws=50, indicators=listing)
    assert listed.weights["indicator"].to_list() == ["clarity", "pace", "aims"]
    assert (listed.rows.rows(), listed.model["weights"]) == (own.rows.rows(), own.model["weights"])


def test_agreed_shares_are_shown_as_they_were_agreed(tmp_path):
    grid = pl.DataFrame({"teacher": ["Ann", "Bo"], "pace": [9, 5], "aims": [4, 6]})
    shares = pl.DataFrame({"indicator": ["aims", "pace"], "share": [15, 85]})
    result = docimo.panel(grid, weights=shares, draws=20)
    assert not result.weights["erased"].any()
    verdict = result.save_report(tmp_path)
    for page in (verdict, tmp_path / "panel-checks.html"):
        assert "85.0%" in page.read_text()
        assert "97.0%" not in page.read_text()
