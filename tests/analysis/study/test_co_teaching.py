"""A class that rates several teachers: its ranges, and what is said about it."""

import numpy as np
import polars as pl
import pytest

import docimo
from docimo.analysis.study.teachers import teaching
from docimo.reports.cards import gather_cards
from docimo.reports.pdf.study import study_documents

STUDY = """
[fair]
enabled = false
[answers]
file = "answers.csv"
course = "course"
teacher = "teacher"
"""
WIDE = 'columns = "a,b,c"\nbest = 5\nworst = 1\n'
SHAPES = {
    "named": WIDE + 'respondent = "student"',
    "unnamed": WIDE,
    "counts": 'question = "question"\ncounts = ["5", "4", "3", "2", "1"]',
}
CLASSES = 1500


@pytest.fixture
def evaluate(tmp_path, write):
    def evaluated(answers, shape="unnamed", fair=False):
        if shape == "counts":
            keys = ["course", "teacher"]
            long = answers.unpivot(["a", "b", "c"], index=keys, variable_name="question")
            counts = ((pl.col("value") == k).sum().alias(str(k)) for k in range(1, 6))
            answers = long.group_by(*keys, "question", maintain_order=True).agg(counts)
        answers.write_csv(tmp_path / "answers.csv")
        study = STUDY.replace("false", "true") if fair else STUDY
        return docimo.report(write("study.toml", study + SHAPES[shape])).evaluation

    return evaluated


def simulated(students, teachers, correlation, classes=CLASSES):
    """Every true score is 50. A student's answers to a question correlate across the teachers."""
    random, size = np.random.default_rng(students + teachers), (classes, students)

    def opinions(rated):
        shared, own = random.normal(size=(*size, rated, 1)), random.normal(size=(*size, rated, 3))
        return (shared + own) / np.sqrt(2)

    mood = np.sqrt(correlation) * opinions(1) + np.sqrt(1 - correlation) * opinions(teachers)
    answers = np.digitize(mood, [-1.2, -0.4, 0.4, 1.2]).reshape(-1, 3) + 1
    course, student, teacher = np.indices((*size, teachers)).reshape(3, -1)
    return pl.DataFrame(answers, ["a", "b", "c"]).with_columns(
        course=course, student=course * students + student, teacher=teacher
    )


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("students", "teachers"), [(6, 2), (8, 4), (40, 2), (40, 4)])
def test_a_co_taught_courses_ranges_cover(evaluate, shape, students, teachers):
    scores = evaluate(simulated(students, teachers, 0.65), shape).courses.scores
    covered = (pl.col("sdi_low") <= 50) & (pl.col("sdi_high") >= 50)
    coverage = dict(scores.group_by(pl.col("question") == "overall").agg(covered.mean()).rows())
    print(shape, students, teachers, coverage)
    assert min(coverage.values()) >= 0.94  # 95%, less two simulation errors.
    assert shape != "named" or max(coverage.values()) <= 0.99


@pytest.mark.parametrize("shape", SHAPES)
def test_the_same_answers_on_more_teachers_narrow_no_range(evaluate, shape):
    def ranges(teachers):
        one = simulated(12, 1, 0, classes=3)
        answers = pl.concat(one.with_columns(teacher=teacher) for teacher in range(teachers))
        courses = evaluate(answers, shape).courses
        rows = (courses.scores, courses.runs, courses.university)
        return pl.concat(each.select("sdi_low", "sdi_high") for each in rows).to_numpy()

    assert ranges(3) == pytest.approx(ranges(1))


@pytest.mark.parametrize("shape", ["unnamed", "counts"])
def test_nor_do_they_narrow_a_fair_scores_range(evaluate, shape):
    def fairness(teachers):
        one = simulated(12, 1, 0, classes=30)
        one = one.with_columns((pl.col("a", "b", "c") + pl.col("course") % 3).clip(1, 5))
        answers = pl.concat(one.with_columns(teacher=teacher) for teacher in range(teachers))
        return evaluate(answers, shape, fair=True).fair.fairness

    alone, shared = fairness(1), fairness(3)
    for end in ("fair_low", "fair_high"):
        assert shared.rows[end].to_numpy() == pytest.approx(alone.rows[end].to_numpy(), abs=0.01)
    assert shared.models[0].answers == 3 * 12 * 30


def test_named_students_whose_answers_are_unrelated_count_for_more():
    answers = simulated(40, 4, 0, classes=50)
    settings = {"unit": "course", "answers": "a", "best": 5, "worst": 1}
    named, apart = (docimo.score(answers, **settings, respondent=r).rows for r in ("student", None))
    widths = [(rows["sdi_high"] - rows["sdi_low"]).mean() for rows in (named, apart)]
    assert widths[0] == pytest.approx(widths[1], rel=0.05)


def two_teachers(first, second):
    teachers = ["Ada"] * len(first) + ["Basil"] * len(second)
    answers = pl.DataFrame({"course": "C", "teacher": teachers, "a": first + second})
    return answers.with_columns(b="a", c="a")


def test_a_weak_co_teacher_is_flagged_and_the_class_is_not_divided(evaluate):
    evaluation = evaluate(two_teachers([5] * 13 + [4] * 7, [2] * 9 + [1] * 9 + [3] * 2))
    courses = evaluation.courses
    assert courses.teachers.filter(question="overall")["sdi"].to_list() == [91.25, 16.25]
    cards = gather_cards(courses)
    card = cards.courses["C"]
    assert card["level"] == "first"
    assert card["reasons"] == ["The score of its teacher Basil is clearly below 50."]
    assert not any(row["divided"] for row in card["scores"].values())
    assert "clearly below" not in str(study_documents(evaluation, cards))


def test_a_class_that_is_divided_on_a_teacher_still_is(evaluate):
    courses = evaluate(two_teachers([5, 1] * 10, [5, 1] * 10)).courses
    assert gather_cards(courses).courses["C"]["reasons"] == ["The class is divided on 3 questions."]
    assert teaching(courses).scores.filter(question="a")["divided"].all()
