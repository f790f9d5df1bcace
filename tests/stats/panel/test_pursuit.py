import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from docimo.domain.panel import GRADE_WORDS
from docimo.stats.panel import genetic, gradient, survey
from docimo.stats.panel.pursuit import entropy, index, index_and_gradient, points_of


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1, "blas"):
        yield


def all_pairs(points, direction):
    z, w = points @ direction, direction[direction > 0] ** 2
    spread = z.std(ddof=1)
    density = np.maximum(0.1 * spread - np.abs(z[:, None] - z), 0).sum()
    return spread * density * -(w * np.log(w)).sum() / np.log(len(direction))


def unit(vector):
    return vector / np.linalg.norm(vector)


def sample(seed, teachers, indicators, draws, width=0.1):
    random = np.random.default_rng(seed)
    low = random.integers(5, 10, (teachers, indicators)) / 10
    return low + width * random.random((draws, teachers, indicators))


@pytest.mark.parametrize("width", [0, 0.1])
@pytest.mark.parametrize("seed", range(4))
def test_sorting_gives_the_all_pairs_index(seed, width):
    points = points_of(sample(seed, 6, 5, 40, width))
    direction = unit(np.r_[0, np.random.default_rng(seed).random(4)])
    expected = all_pairs(points, direction)
    assert index(points, direction) == pytest.approx(expected, rel=1e-11)
    assert index_and_gradient(points, direction)[0] == pytest.approx(expected, rel=1e-11)


def test_gradient_matches_differences_of_the_all_pairs_index():
    points, direction = points_of(sample(1, 4, 6, 30)), unit(np.arange(1.0, 7))
    expected = [
        (all_pairs(points, unit(direction + step)) - all_pairs(points, unit(direction - step)))
        / 2e-8
        for step in 1e-8 * np.eye(6)
    ]
    assert index_and_gradient(points, direction)[1] == pytest.approx(expected, rel=1e-5, abs=1e-5)


def test_equal_scores_have_no_index():
    q, slope = index_and_gradient(np.full((30, 3), 0.7), unit(np.ones(3)))
    assert q == 0
    assert not slope.any()


def test_entropy_runs_from_one_indicator_to_all_alike():
    assert entropy(np.array([1.0, 0, 0])) == 0
    assert entropy(np.full(7, 1 / 7)) == pytest.approx(1)
    assert entropy(np.ones(1)) == 1


@pytest.mark.parametrize("solver", [gradient, genetic])
def test_solvers_reach_the_top_of_a_grid_search(solver):
    drawn = sample(3, 6, 3, 60)
    points, angles = points_of(drawn), np.linspace(0, np.pi / 2, 60)
    grid = [
        [np.cos(a) * np.cos(b), np.cos(a) * np.sin(b), np.sin(a)] for a in angles for b in angles
    ]
    found = solver.solve(drawn, seed=0)
    assert found.q >= max(index(points, np.array(direction)) for direction in grid)
    assert found.q == pytest.approx(all_pairs(points, found.direction))
    assert found.direction.min() >= 0
    assert found.weights.sum() == pytest.approx(1)


def test_gradient_solver_finds_narrow_peaks():
    drawn = sample(5, 8, 10, 2, width=0)
    assert gradient.solve(drawn, seed=0).q >= genetic.solve(drawn, seed=0).q


@pytest.mark.parametrize("seed", [8, 1068])
def test_gradient_solver_finds_a_peak_that_few_starts_reach(seed):
    """On these panels, a dozen climbs agree on a lower peak or never meet the highest."""
    random = np.random.default_rng([77, seed])
    size = random.integers(3, 21), random.integers(3, 16)
    if seed == 8:
        low = np.clip(random.normal(0.7, 0.08, (size[0], 1)) + random.normal(0, 0.08, size), 0, 0.9)
        width = random.uniform(0.02, 0.15, size)
    else:
        words = np.array(list(GRADE_WORDS.values()))[random.integers(0, 5, size)]
        low, width = words[..., 0], words[..., 1] - words[..., 0]
    drawn = low + width * random.random((1000, *size))
    few, points = points_of(drawn, 400), points_of(drawn)
    climbs = [
        gradient._climb(few, start, 1e-4) for start in random.exponential(size=(200, size[1]))
    ]
    assert gradient.solve(drawn, seed=0).q >= max(index(points, c.direction) for c in climbs)


def test_the_surveys_gradient_matches_its_differences():
    drawn, direction = sample(1, 5, 4, 30), unit(np.arange(1.0, 5))
    means, variances = drawn.mean(axis=0) - drawn.mean(axis=(0, 1)), drawn.var(axis=0)
    near = [unit(direction + sign * step) for sign in (1, -1) for step in 1e-6 * np.eye(4)]
    heights, slopes = survey.log_index(means, variances, np.array([*near, direction]))
    assert slopes[-1] == pytest.approx((heights[:4] - heights[4:8]) / 2e-6, rel=1e-5)


def test_genetic_solver_reports_q_on_the_whole_sample(monkeypatch):
    monkeypatch.setattr(genetic, "BREEDING_POINTS", 40)
    drawn = sample(2, 4, 3, 100)
    found = genetic.solve(drawn, seed=0)
    assert found.q == pytest.approx(all_pairs(points_of(drawn), found.direction))
