"""Files in the shapes that offices bring give the right result, after `init` and its questions."""

import pytest

import docimo
from proposals import filled_in, settings_of, uses_of

FIVE_BEST, ONE_BEST = {"best": 5, "worst": 1}, {"best": 1, "worst": 5}
SUBJECTS = {"BIO · 101": (6, 91.67), "HIS · 101": (6, 16.67), "HIS · 220": (6, 91.67)}
# For each file: all that `init` asks, with the answers; then each course's size and score.
COURSES = {
    "percent_as_counts.csv": ({}, {"Algebra": (2, None), "Botanica": (20, 75.83)}),
    "satisfactory_is_middle.csv": ({}, {"ALG": (12, 66.67)}),
    "year_and_semester.csv": (FIVE_BEST, {"ALG": (6, 91.67)}),
    "year_and_season.csv": (FIVE_BEST, {"ALG": (6, 91.67)}),
    "subject_and_number.csv": (FIVE_BEST, SUBJECTS),
    "department_and_number.csv": (FIVE_BEST, SUBJECTS),
    "evasys_namesakes.csv": (ONE_BEST, {"A1": (6, 91.67), "B1": (6, 16.67)}),
    "limesurvey_german.csv": (FIVE_BEST, {"JUR1": (24, 56.25)}),
    "background_as_question.csv": (FIVE_BEST, {"ALG": (10, 82.5)}),
    "best_question_dropped.csv": ({}, {"ALG": (10, 70.0)}),
    "canvas_attempts.csv": ({"scale": "agreement-5"}, {"canvas_attempts": (3, None)}),
    "subtotal_rows.csv": ({}, {"ALG": (10, 93.33), "BOT": (10, 33.33)}),
    "course_asked_as_question.csv": (FIVE_BEST, {"Algebra": (6, 91.67), "Botany": (6, 16.67)}),
    "qualtrics_previews.sav": ({}, {"qualtrics_previews": (18, 84.72)}),
    "merged_cells.xlsx": (FIVE_BEST, {"LAW1": (12, 62.5), "LAW2": (12, 56.25)}),
    "numbered_counts.csv": (FIVE_BEST, {"ALG": (40, 80.0), "BOT": (40, 66.88)}),
    "long_portuguese.csv": ({"scale": ["Concordo", "Discordo"]}, {"ALG": (7, 71.43)}),
    "signed_scale.csv": ({"best": 1, "worst": -1}, {"ALG": (8, 68.75)}),
}
# The same, with the size and score of the first questions.
QUESTIONS = {
    "moodle_first_question_unnamed.csv": (FIVE_BEST, [(24, 60.42), (24, 47.92), (24, 75.0)]),
    "moodle_all_unnamed.csv": (FIVE_BEST, [(23, 78.26)]),
    "moodle_escaped_na.csv": (FIVE_BEST, [(21, 65.48)]),
    "moodle_named.csv": (FIVE_BEST, [(21, 51.19), (24, 59.38)]),
    "surveymonkey_legacy.csv": (FIVE_BEST, [(8, 65.62)]),
    "evasys_columns.csv": (ONE_BEST, [(8, 65.62), (8, 75.0), (8, 70.31)]),
    "known_then_refused.csv": ({"reverse": False}, [(12, 64.58), (12, 64.58)]),
    "known_then_refused_2.csv": ({"reverse": False}, [(12, 64.58), (12, 64.58)]),
}


@pytest.fixture
def propose(cases, tmp_path):
    return lambda name: docimo.init(cases / name, tmp_path / "study.toml")


def reported(proposal, answers):
    assert set(proposal.to_fill_in) == set(answers)
    return docimo.report(filled_in(proposal, **answers))


def figures(rows):
    return [(n, sdi and round(sdi, 2)) for n, sdi in rows.select("n", "sdi").rows()]


@pytest.mark.parametrize("name", COURSES)
def test_each_course(propose, name):
    answers, expected = COURSES[name]
    rows = reported(propose(name), answers).rows
    assert dict(zip(rows["course"], figures(rows), strict=True)) == expected


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_question(propose, name):
    answers, expected = QUESTIONS[name]
    scores = reported(propose(name), answers).evaluation.courses.scores
    assert figures(scores)[: len(expected)] == expected


def test_namesakes_get_a_pdf_each(propose, tmp_path, pdf_text):
    reported(propose("evasys_namesakes.csv"), ONE_BEST).save_report(tmp_path / "out")
    anna, bernd = map(pdf_text, sorted((tmp_path / "out/pdf/teachers").iterdir()))
    assert ("Algebra" in anna, "Botanik" in anna) == (True, False)
    assert ("Algebra" in bernd, "Botanik" in bernd) == (False, True)


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("limesurvey_german.csv", "Nachname"),
        ("google_forms_french.csv", "Adresse e-mail"),
        ("moodle_feedback.csv", "User full name"),
        ("moodle_feedback.csv", "Email address"),
        ("qualtrics_previews.sav", "RecipientLastName"),
    ],
)
def test_respondents_cannot_be_teachers(propose, name, column):
    proposal = propose(name)
    assert "teacher" not in settings_of(proposal)
    study = filled_in(proposal, **{key: FIVE_BEST[key] for key in proposal.to_fill_in})
    text = study.read_text("utf-8").replace("[answers]", f'[answers]\nteacher = "{column}"')
    study.write_text(text, "utf-8")
    with pytest.raises(docimo.InputError, match="tells who answered"):
        docimo.report(study)


def test_only_the_reversed_question_is_asked_about(propose):
    questions = settings_of(propose("reversed_question.csv"), "questions")
    assert [name for name, own in questions.items() if own] == ["I often felt lost"]
    assert questions["I often felt lost"] == {"reverse": "?"}


def test_a_mean_from_two_answers_is_withheld(propose):
    rows = reported(propose("means_respondents.csv"), FIVE_BEST).rows
    assert rows.filter("withheld")["Course"].to_list() == ["C0"]


def test_a_rating_in_percent_is_told_from_hours(propose):
    proposal = propose("percent_rating.csv")
    assert settings_of(proposal, "adjust")["rating"] == "Would recommend"
    assert "respondents" in proposal.to_fill_in


def test_an_exam_log_needs_to_be_told_what_passes(propose):
    rows = reported(propose("attempt_log.csv"), {"passing": ["yes"], "as_of": "2025-09-30"}).rows
    assert rows["passed_within"][0].to_list() == pytest.approx([0.2, 0.5, 0.5])
    assert figures(rows) == [(10, 40.0)]


def test_the_report_gives_the_account_that_init_gave(propose, tmp_path):
    proposal = propose("evasys_columns.csv")
    report = reported(proposal, ONE_BEST)
    assert report.files == proposal.files
    uses = uses_of(report.files)
    assert len(uses) == 21
    assert uses["Grund_2"] == "left out: a tick box, not a rating"
    assert uses["Lehrveranstaltung"] == "the title"
    page = (report.save_report(tmp_path / "out").parent / "files.html").read_text("utf-8")
    assert all(f"<code>{name}</code>" in page for name in uses)
    assert "Left out: a tick box, not a rating" in page
