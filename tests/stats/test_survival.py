import numpy as np
import pytest
from scipy import stats

from docimo.stats.survival import passed_within


def test_it_matches_scipys_kaplan_meier_estimate():
    random = np.random.default_rng(1)
    group, days = random.integers(0, 6, 900), random.integers(0, 60, 900)
    passed, cuts = random.random(900) < 0.6, [10.5, 25.25, 40.5]
    found = passed_within(group, days, passed, cuts)
    for number in range(6):
        own = group == number
        sample = stats.CensoredData.right_censored(days[own], ~passed[own])
        assert found.share[:, number] == pytest.approx(stats.ecdf(sample).cdf.evaluate(cuts))
    assert found.known.all()


def test_a_cut_is_unknown_until_someone_reaches_it_or_all_have_passed():
    group, days = np.array([0, 0, 1, 1]), np.array([5, 15, 5, 15])
    found = passed_within(group, days, np.array([True, False, True, True]), [10, 20])
    assert found.share.T.tolist() == [[0.5, 0.5], [0.5, 1]]
    assert found.known.T.tolist() == [[True, False], [True, True]]


def test_a_share_is_known_exactly_where_no_student_moves_it_by_over_a_fifth():
    random, cut, group = np.random.default_rng(2), 20, np.zeros(12, dtype=int)
    verdicts = []
    for _ in range(60):
        followed = np.r_[30, 30, random.integers(1, 30, 10)]
        to_pass = np.r_[99, random.integers(1, 60, 11)]

        def estimate(to_pass, threshold=1, followed=followed):
            days = np.minimum(to_pass, followed)
            return passed_within(group, days, to_pass <= followed, [cut], threshold)

        share, moves = estimate(to_pass).share.item(), []
        for student in range(12):
            for outcome in (0, cut - 1, 99):
                other = np.where(np.arange(12) == student, outcome, to_pass)
                moves.append(abs(estimate(other).share.item() - share))
        verdicts.append(estimate(to_pass, threshold=5).known.item())
        assert verdicts[-1] == (max(moves) <= 0.2 + 1e-9)
    assert set(verdicts) == {True, False}
