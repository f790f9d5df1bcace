import pytest

from docimo.web.catalogue.models import Term
from docimo.web.evidence.models import Careers, Survey, SurveyRun
from docimo.web.evidence.shown_careers import careers_table
from docimo.web.questionnaires.definition import template
from docimo.web.uploads.models import Upload
from evidence_work import confirm, upload
from released import card, faculty, publish, vote
from world import client_of, make_campaign, make_run, words

pytestmark = pytest.mark.django_db
CAREERS = "course,student,started,passed\n" + "".join(
    f"{code},N{k},2020-01-01,{'2020-06-01' * (k < 6)}\n"
    for code, students in (("law2", 8), ("LAW3", 4), ("GONE", 5))
    for k in range(students)
)
DATED = {"as_of": "2024-01-01"} | {k: k for k in ("course", "student", "started", "passed")}
SURVEY = "course,term,teacher,Q1,Q2,Q3\n" + (
    "LAW2,2024-spring,CARLA,4,4,1\n" * 6
    + "LAW2,2025-spring,Gone,1,1,1\n" * 5
    + "LAW3,2025-spring,Dario,1,1,1\n" * 4
)
MATCHED = {k: k for k in ("course", "term", "teacher")} | {
    **{"answers": "Q1..Q3", "best": 4, "worst": 1},
    **{"is:Q1": "material", "is:Q2": "exam", "is:Q3": "interest"},
}


@pytest.fixture
def term(db):
    campaign, boxes = faculty()
    for code in ("LAW2", "LAW3"):
        vote(boxes[code], 8, 1)
    return campaign, boxes


def test_careers_are_previewed_and_stand_beside_opinion_in_the_next_release(office, term):
    campaign, boxes = term
    path = upload(office, "careers", CAREERS)
    assert "This is needed" in words(office.get(path))
    preview = words(office.post(path, DATED))
    assert "would add 12 careers in 2 courses" in preview
    assert "1 course, 'GONE'" in preview
    assert not Careers.objects.exists()
    confirm(office, path, DATED)
    assert not Upload.objects.exists()
    publish(campaign)
    assert card(boxes["LAW2"])["blend"]["sdi"] == pytest.approx((200 / 3 + 75) / 2)
    assert card(boxes["LAW3"])["exams"]["passed_within"] is None
    said = words(client_of("carla").get("/teaching/"))
    assert "Of 8 students in the records up to 2024-01-01, 75% pass within 1 year" in said
    page = client_of("hanna").get(
        f"/results/{campaign.pk}/{boxes['LAW2'].run.course.department_id}/careers/"
    )
    assert "1 course has both" in words(page)


def test_counted_outcomes_are_careers_too(office, term):
    path = upload(office, "careers", "code;passed;failed\nLAW2;6;2\n")
    confirm(office, path, {"course": "code", "passed": "passed", "not_passed": "failed"})
    publish(term[0])
    assert card(term[1]["LAW2"])["exams"]["passed_within"] == [0.75]


def test_an_exam_log_is_asked_what_passes_and_says_what_counted(office, term, cases):
    text = (cases / "attempt_log.csv").read_text().replace("ALG", "LAW2")
    path = upload(office, "careers", text.replace("yes", "28").replace(",no", ",RIT"))
    assert "This is needed for an exam log" in words(office.get(path))
    fields = DATED | {"attempted": "exam date", "result": "passed", "passing": ">=18"}
    assert "or to “Results that do not pass”" in words(office.post(path, fields))
    fields["failing"] = "rit"
    assert "Counted as not passed: 'RIT'" in words(office.post(path, fields))
    confirm(office, path, fields)
    publish(term[0])
    assert card(term[1]["LAW2"])["exams"]["passed_within"] == pytest.approx([0.2, 0.5, 0.5])


def test_kept_careers_meet_a_campaigns_higher_threshold(office, term):
    recent = "".join(f"LAW2,R{k},2022-07-01,\n" for k in range(12))
    labels = {term[1]["LAW2"].run.course_id: "LAW2"}
    early = "".join(f"LAW2,E{k},2020-01-01,\n" for k in range(4))
    confirm(office, upload(office, "careers", CAREERS + recent + early), DATED)
    rows = [row for row in Careers.objects.get().rows if row["course"] in labels]
    usual, strict = (careers_table(rows, labels, least).row(0, named=True) for least in (5, 10))
    assert usual["sdi"] == pytest.approx(25)
    assert (strict["sdi"], strict["passed_within"]) == (None, pytest.approx([0.25, None, None]))
    assert (strict["sdi_min"], strict["sdi_max"]) == pytest.approx((25, 75))


def test_a_faulty_file_changes_nothing_and_names_its_row(office, term):
    confirm(office, upload(office, "careers", CAREERS), DATED)
    before = Careers.objects.get().rows
    path = upload(office, "careers", CAREERS.replace("N1,2020-01-01", "N1,2021-01-01"))
    refusal = words(office.post(path, DATED))
    assert "old.csv, line 3" in refusal or "old.csv, row 3" in refusal
    assert Careers.objects.get().rows == before


def test_an_earlier_survey_lengthens_the_trend(office, term):
    campaign, boxes = term
    fields = MATCHED | {"questionnaire": campaign.questionnaire_id}
    for _ in range(2):
        confirm(office, upload(office, "survey", SURVEY), fields)
    assert (Survey.objects.count(), SurveyRun.objects.count()) == (1, 2)
    assert [str(term) for term in Term.objects.all()][:2] == ["2024-spring", "2025-spring"]
    publish(campaign)
    trends = [
        [round(run["sdi"]) for run in card(boxes["LAW2"], reader)["runs"]]
        for reader in (None, "carla")
    ]
    assert trends == [[67, 0, 67], [67, 67]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"best": 5}, "has 5 points and 'material' has 4"),
        ({"best": "", "worst": ""}, "direction is never guessed"),
        ({"is:Q3": ""}, "Match at least half of the questionnaire’s 6"),
        ({"is:Q3": "exam"}, "matched with the same question"),
        ({"course": "teacher", "teacher": ""}, "None of its courses is in the roster"),
    ],
)
def test_a_survey_that_does_not_fit_is_refused(office, term, change, message):
    fields = MATCHED | {"questionnaire": term[0].questionnaire_id} | change
    page = office.post(upload(office, "survey", SURVEY), fields)
    assert message in words(page)
    assert 'name="import"' not in page.text


@pytest.mark.parametrize(
    ("best", "cells", "answer"),
    [
        ("Definitely no", {"best": "", "worst": "", "scale": "yes-no-4"}, None),
        ("1", {}, "last"),
        ("4", {}, "first"),
    ],
)
def test_a_question_whose_best_answer_is_last_is_not_read_upside_down(
    office, db, best, cells, answer
):
    definition = template("two-track")
    definition.scales["exam"].ideal = "last"
    campaign = make_campaign(make_run("LAW2").term, definition)
    usual = "4" if answer else "Definitely yes"
    text = (
        "course,term,teacher,size,Q1,Q2,Q3\n"
        + f"LAW2,2024-spring,Anna,9,{usual},{best},{usual}\n" * 6
    )
    fields = MATCHED | cells | {"questionnaire": campaign.questionnaire_id, "enrolment": "size"}
    path = upload(office, "survey", text)
    if answer:
        assert 'name="import"' not in office.post(path, fields).text
    confirm(office, path, fields | {"best:Q2": answer or ""})
    run = SurveyRun.objects.get()
    assert ([counts for *_, counts in run.counts], run.enrolled) == ([[6, 0, 0, 0, 0]] * 3, 9)
