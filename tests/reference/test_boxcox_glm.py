"""R's glm with the paper's link, and a run on real ratings."""

import json

import numpy as np
import polars as pl
import pytest

import docimo


@pytest.mark.parametrize(("name", "categorical"), [("linear", None), ("dummies", "semester")])
def test_the_fit_is_rs(shared, name, categorical):
    theirs = json.loads((shared / "reference/boxcox_glm.json").read_text())[name]
    ours = docimo.adjust(
        shared / "reference/boxcox_sample.csv",
        **{"rating": "z", "best": 1, "worst": 5, "lam": -0.5, "min_answers": 1},
        factors="semester",
        categorical=categorical,
    )
    assert ours.coefficients["estimate"].to_list() == pytest.approx(theirs["coef"], abs=1e-6)
    assert np.sqrt(ours.fisher_covariance.diagonal()) == pytest.approx(theirs["se"], abs=1e-6)
    assert ours.model.formula.sigma2 == pytest.approx(theirs["dispersion_pearson"], abs=1e-6)
    deviance = ours.model.diagnostics.iterations[-1].deviance
    assert deviance == pytest.approx(theirs["deviance"], abs=1e-6)


def test_an_effect_at_the_edge_of_chance_is_called_borderline(shared, tmp_path):
    result = docimo.adjust(
        shared / "data/teachingratings.csv",
        **{"rating": "eval", "best": 5, "worst": 1, "respondents": "students"},
        **{"factors": "gender", "log": "allstudents", "cluster": "prof"},
    )
    assert "(95% interval 0.002 to 0.37). That is borderline (p = 0.048)." in result.verdict()
    page = result.save_report(tmp_path / "report").read_text()
    assert "gender is borderline: 0.19 points (95% interval 0.002 to 0.37)." in page
    assert "is more than chance" not in page


def test_real_ratings_clustered_by_teacher(shared):
    path = shared / "data/teachingratings.csv"
    settings = {"rating": "eval", "best": 5, "worst": 1, "factors": "allstudents,division"}
    settings["respondents"] = "students"
    result = docimo.adjust(path, **settings, cluster="prof")
    model, rows = result.model, result.rows
    assert (model.n, model.clusters, rows["adjusted"].count()) == (463, 94, 463)
    assert model.diagnostics.after.skewness == pytest.approx(0, abs=1e-6)
    # Taking a teacher's courses as independent would call the division's effect clear.
    assert docimo.adjust(path, **settings).model.tests[1].p < 0.01 < 0.1 < model.tests[1].p
    means = rows.group_by("division").agg(pl.col("eval", "adjusted").mean())
    assert np.ptp(means["eval"].to_numpy()) > 0.13
    assert np.ptp(means["adjusted"].to_numpy()) < 0.03
