import io
import zipfile
from html import escape

import polars as pl
import pytest

import docimo
from docimo.domain.errors import InputError
from docimo.web.audit.models import Entry
from docimo.web.campaigns.models import Campaign
from docimo.web.catalogue.models import Course, Department, Run
from docimo.web.jobs.models import Job
from docimo.web.questionnaires.definition import template
from docimo.web.results.models import Card, Release, Snapshot
from docimo.web.results.release.job import release
from released import card, close, faculty, publish, readable, reopen, review, vote
from world import client_of, make_campaign, make_run, person, words

pytestmark = pytest.mark.django_db


def answered(term="2027-spring", shift=0):
    campaign, boxes = faculty(term)
    for number, evaluation in enumerate(boxes.values()):
        for place in range(4):
            vote(evaluation, 1 + (place * number + place + shift) % 6, place, bruno=(place + 2) % 3)
        vote(evaluation, 5, number % 3, "absent")
    return campaign, boxes


def test_nothing_is_released_or_reviewed_while_collection_is_open(office):
    campaign, boxes = answered()
    for path in ("release/", "comments/start/"):
        refused = office.post(f"/campaigns/{campaign.pk}/{path}", {"which": "all"})
        assert "Nobody sees answers before a campaign closes" in words(refused)
    assert not Job.objects.exists()
    assert client_of("anna").get(f"/teaching/{boxes['LAW1'].pk}.html").status_code == 403


def test_a_campaign_that_reopens_during_its_release_is_not_released():
    campaign, boxes = answered()
    close(campaign)
    save = release(Job(), campaign.pk, [boxes["LAW1"].pk], {"for": [], "categorical": []})
    reopen(campaign)
    with pytest.raises(InputError):
        save()
    assert not Snapshot.objects.exists()


def test_the_pages_show_the_figures_of_the_report_on_the_export(office, tmp_path):
    publish(answered("2026-spring", 2)[0])
    campaign, boxes = answered()
    publish(campaign)
    archive = office.get(f"/campaigns/{campaign.pk}/release/1.zip").content
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path)
    courses = docimo.report(tmp_path / "study.toml").evaluation.courses
    assert courses.summary["fair"].count() == 4
    for row in courses.summary.to_dicts():
        own, code = boxes[row["course"]], row["course"]
        stored, page = card(own), words(office.get(f"/results/courses/{own.pk}.html"))
        assert {field: stored[field] for field in row} == row
        assert list(stored["scores"].values()) == [
            score | {"divided": stored["scores"][score["question"]]["divided"]}
            for score in courses.scores.filter(course=code).to_dicts()
        ]
        trend = courses.runs.filter(course=code, question="overall")["sdi"].to_list()
        assert [run["sdi"] for run in stored["runs"]] == trend
        assert len(trend) == 2
        assert f"gives this course {int(row['sdi'] + 0.5)} out of 100" in page
        assert f"The fair score is {int(row['fair'] + 0.5)} out of 100" in page
        sheet = pl.read_excel(
            office.get(f"/results/courses/{own.pk}.xlsx").content, sheet_name="scores"
        )
        assert sheet["sdi"].to_list() == pytest.approx(
            courses.scores.filter(course=code)["sdi"].to_list()
        )
    assert Entry.objects.filter(action="export").count() == 5


def test_counts_and_scores_by_hand():
    campaign, boxes = faculty()
    vote(boxes["LAW1"], 6, 0, bruno=3)
    vote(boxes["LAW1"], 2, 3, anna=0)
    publish(campaign)
    whole, anna = card(boxes["LAW1"]), card(boxes["LAW1"], "anna")
    assert (whole["n"], whole["turnout"], whole["runs"][0]["n"]) == (8, 8 / 30, 8)
    assert whole["scores"]["clear"]["counts"] == [8, 0, 0, 8]
    assert anna["scores"]["clear"]["counts"] == [8, 0, 0, 0]
    assert (whole["sdi"], anna["sdi"], card(boxes["LAW1"], "bruno")["sdi"]) == (62.5, 87.5, 37.5)


def test_a_weak_co_teacher_is_flagged_to_the_head_and_not_to_the_colleague():
    campaign, boxes = faculty()
    shared = boxes["LAW1"]
    vote(shared, 12, 0, bruno=3)
    publish(campaign)
    flag = "teacher Bruno is clearly below 50"
    page = words(client_of("hanna").get(f"/results/courses/{shared.pk}.html"))
    assert flag in page
    assert "divided" not in page
    for ending in ("html", "pdf", "xlsx"):
        assert "Bruno" not in readable(client_of("anna").get(f"/teaching/{shared.pk}.{ending}"))


def test_a_student_who_rates_two_teachers_counts_once_in_the_range():
    campaign, boxes = faculty()
    for code in ("LAW1", "LAW2"):
        vote(boxes[code], 6, 0)
        vote(boxes[code], 4, 2)
    publish(campaign)
    shared, alone = (card(boxes[code])["scores"] for code in ("LAW1", "LAW2"))
    for question in ("clear", "overall"):
        assert shared[question]["sdi_low"] == pytest.approx(alone[question]["sdi_low"])


def test_the_overall_score_says_what_it_leaves_out(office):
    campaign, boxes = faculty()
    vote(boxes["LAW2"], 2)
    vote(boxes["LAW2"], 6, exam=None)
    vote(boxes["LAW1"], 2)
    vote(boxes["LAW1"], 6, bruno=None)
    publish(campaign)
    own, shared = (f"/results/courses/{boxes[code].pk}" for code in ("LAW2", "LAW1"))
    sentence = "The score leaves out 1 question with too few answers."
    assert sentence in words(office.get(f"{own}.html"))
    assert sentence in words(client_of("carla").get(f"/teaching/{boxes['LAW2'].pk}.html"))
    assert "these totals leave out 1 class" in words(office.get(f"{shared}.html"))


def test_a_scale_whose_best_answer_is_last_is_scored_that_way():
    definition = template("two-track")
    next(item for item in definition.items() if item.key == "exam").ideal = "last"
    campaign = make_campaign(make_run().term, definition)
    vote(evaluation := campaign.evaluations.get(), 5, 0)
    publish(campaign)
    assert [card(evaluation)["scores"][key]["sdi"] for key in ("material", "exam")] == [100, 0]


def test_courses_can_be_released_one_by_one(office):
    campaign, boxes = answered()
    close(campaign)
    path, law = f"/campaigns/{campaign.pk}/release/", boxes["LAW2"]
    assert "has no course 'LAW9'" in words(office.post(path, {"which": "some", "codes": "LAW9"}))
    assert "or do neither" in words(office.post(path, {"which": "all", "codes": "LAW2"}))
    office.post(path, {"which": "some", "codes": " law2\n"})
    job = Job.objects.get()
    assert release(job, **job.arguments)().startswith("Released 1 course of")
    assert client_of("carla").get(f"/teaching/{law.pk}.html").status_code == 200
    assert client_of("anna").get(f"/teaching/{boxes['LAW1'].pk}.html").status_code == 403
    assert Campaign.objects.get().state == "closed"
    assert "waits for its release" in words(office.get("/results/"))
    publish(campaign, [e for e in boxes.values() if e != law])
    assert (Campaign.objects.get().state, Release.objects.last().courses) == ("released", 4)
    assert "waits for its release" not in words(office.get("/results/"))


def test_released_results_are_frozen(office):
    campaign, boxes = answered()
    publish(campaign)
    paths = (f"/results/courses/{boxes['LAW2'].pk}.html", f"/campaigns/{campaign.pk}/release/1.zip")
    before = [readable(office.get(path)) for path in paths]
    reopen(campaign)
    vote(boxes["LAW2"], 10, 3)
    Run.objects.update(enrolled=500)
    assert [readable(office.get(path)) for path in paths] == before
    publish(campaign)
    assert readable(office.get(paths[0])) != before[0]
    assert readable(office.get(paths[1])) == before[1]


def test_a_factor_that_cannot_be_fitted_fails_the_release_and_says_why():
    campaign, _ = answered()
    with pytest.raises(InputError, match="class size") as refusal:
        publish(campaign, factors=["class size"])
    assert "/" not in str(refusal.value)
    assert not (Release.objects.exists() or Snapshot.objects.exists() or Card.objects.exists())


def test_a_campaign_without_any_answers_can_be_released(office):
    campaign, boxes = faculty()
    publish(campaign)
    for tab in ("priorities", "courses", "scorecard", "careers"):
        assert office.get(f"/results/{campaign.pk}/0/{tab}/").status_code == 200
    for ending in ("html", "pdf", "xlsx"):
        assert client_of("anna").get(f"/teaching/{boxes['LAW1'].pk}.{ending}").status_code == 200
    assert "too few respondents" in words(office.get(f"/results/courses/{boxes['LAW1'].pk}.html"))


def test_a_teachers_trend_holds_only_the_terms_that_they_taught():
    for term, teacher, place in (("2025", "anna", 3), ("2026", "bruno", 1), ("2027", "anna", 0)):
        campaign = make_campaign(make_run(teachers=[teacher], term=term).term, "two-track")
        vote(evaluation := campaign.evaluations.get(), 6, place)
        publish(campaign)
    own = card(evaluation, "anna")
    assert [(run["term"], run["sdi"]) for run in own["runs"]] == [("2025", 0), ("2027", 100)]
    assert (own["fair_unit"], len(card(evaluation)["runs"])) == (None, 3)


def test_a_teacher_who_is_taken_off_a_run_loses_its_results():
    campaign, boxes = answered()
    publish(campaign)
    boxes["LAW2"].run.teachings.update(person=person("dario"))
    boxes["LAW3"].run.teachings.create(person=person("carla"))
    assert client_of("carla").get(f"/teaching/{boxes['LAW2'].pk}.html").status_code == 403


def test_awkward_names_stay_text_and_apart(office):
    nasty = '=1+1 <script>alert(1)</script> "#panic()"'
    campaign, boxes = faculty()
    for code, new in (("LAW1", "=A1"), ("LAW2", "Total"), ("LAW3", "total."), ("ART1", "NA")):
        Course.objects.filter(code=code).update(code=new, title=nasty)
    Department.objects.filter(name="Law").update(name=nasty)
    type(person("anna")).objects.filter(teachings__isnull=False).update(name=nasty)
    for place, evaluation in enumerate(boxes.values()):
        vote(evaluation, 5 + place, comment=nasty + " {}")
    review(campaign)
    publish(campaign)
    assert [card(evaluation)["n"] for evaluation in boxes.values()] == [5, 6, 7, 8]
    stem = f"/results/courses/{boxes['LAW1'].pk}"
    for path in (f"{stem}.html", f"/results/{campaign.pk}/0/courses/", "/campaigns/1/comments/"):
        page = office.get(path.replace("/1/", f"/{campaign.pk}/"), {"verdict": "show"}).text
        assert "<script>alert" not in page
        assert escape("<script>alert(1)") in page
    assert "#panic()" in readable(office.get(f"{stem}.pdf"))
    assert "<f>" not in readable(office.get(f"{stem}.xlsx"))
    exported = readable(office.get(f"/campaigns/{campaign.pk}/release/1.zip"))
    assert "\n'=A1," in exported
    assert "\n=" not in exported
    assert ',"=' not in exported


def test_a_head_gets_no_fair_score_that_rests_on_another_departments_course():
    campaign, boxes = faculty()
    boxes["ART1"].run.teachings.create(person=person("anna"))
    for number, evaluation in enumerate(boxes.values()):
        for place in range(4):
            vote(evaluation, 1 + (place + number) % 4, place)
    publish(campaign)
    law = f"/results/courses/{boxes['LAW1'].pk}"
    for name, shown in (("anna", False), ("bruno", True)):
        pk = person(name).pk
        for path in (f"/results/teachers/{pk}/", f"{law}/{pk}.html", f"{law}/{pk}.pdf"):
            assert ("air score is" in readable(client_of("hanna").get(path))) == shown
    assert "The fair score is" in words(client_of("anna").get("/teaching/"))


def test_answers_that_are_held_back_are_mentioned_and_give_no_turnout():
    campaign, boxes = faculty()
    vote(boxes["LAW2"], 4)
    publish(campaign)
    assert card(boxes["LAW2"])["turnout"] is None
    page = client_of("carla").get(f"/teaching/{boxes['LAW2'].pk}.html")
    assert "4 students had finished by this release" in words(page)


def test_the_office_is_told_of_runs_that_lack_a_factor():
    publish(answered("2026-spring", 2)[0])
    campaign, boxes = answered()
    for number, evaluation in enumerate(boxes.values()):
        Run.objects.filter(pk=evaluation.run_id).update(facts={"year": str(number % 2)})
    assert "leave out 4 of 8 course runs, whose “year”" in publish(campaign, factors=["year"])


def test_a_questionnaire_on_teachers_skips_a_course_without_any():
    definition = template("two-track")
    definition.blocks = [block for block in definition.blocks if block.per_teacher]
    make_run("LAW2", teachers=())
    campaign = make_campaign(make_run().term, definition)
    assert [evaluation.run.course.code for evaluation in campaign.evaluations.all()] == ["LAW1"]
