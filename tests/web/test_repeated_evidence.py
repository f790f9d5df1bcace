"""Careers and earlier surveys that are published twice must not give one student away."""

import io
import zipfile

import pytest

from docimo.domain.errors import InputError
from docimo.web.campaigns.models import Campaign
from docimo.web.evidence.models import Careers, Published, Survey, SurveyRun
from docimo.web.jobs.models import Job
from docimo.web.results.models import Archive
from docimo.web.results.release.job import release
from evidence_work import confirm, upload
from histories import tells_apart
from released import card, close, publish, readable, vote
from world import client_of, make_campaign, make_run, words

pytestmark = pytest.mark.django_db
DATED = {"as_of": "2024-01-01"} | {k: k for k in ("course", "student", "started", "passed")}
MATCHED = {k: k for k in ("course", "term")} | {
    **{"answers": "Q1..Q3", "best": 4, "worst": 1},
    **{"is:Q1": "material", "is:Q2": "exam", "is:Q3": "interest"},
}


class Office:
    """Each release is of a new campaign, in a later term, with the one course LAW2."""

    def __init__(self, client):
        self.client = client
        self.next_campaign()

    def next_campaign(self, **fields):
        run = make_run("LAW2", 12, ("carla",), f"{2027 + Campaign.objects.count()}-spring")
        self.campaign = make_campaign(run.term, "two-track", **fields)
        self.box = self.campaign.evaluations.get()
        vote(self.box, 12, 1)
        return self

    def careers(self, students, **fields):
        lines = (f"LAW2,{k},{start},{passed}\n" for k, (start, passed) in enumerate(students))
        text = "course,student,started,passed\n" + "".join(lines)
        confirm(self.client, upload(self.client, "careers", text), DATED | fields)
        return self

    def outcomes(self, passed, failed):
        path = upload(self.client, "careers", f"code,passed,failed\nLAW2,{passed},{failed}\n")
        confirm(self.client, path, {"course": "code", "passed": "passed", "not_passed": "failed"})
        return self

    def survey(self, answers, name="old.csv", when="2024-spring", **fields):
        text = "course,term,who,Q1,Q2,Q3\n" + "".join(f"LAW2,{when},Carla,{a}\n" for a in answers)
        chosen = MATCHED | {"questionnaire": self.campaign.questionnaire_id} | fields
        confirm(self.client, upload(self.client, "survey", text, name), chosen)
        return self

    def release(self, **next_fields):
        self.said = publish(self.campaign)
        self.card = card(self.box)
        paths = [f"/results/courses/{self.box.pk}.html", f"/results/{self.campaign.pk}/0/careers/"]
        self.pages = [words(self.client.get(path)) for path in paths]
        self.pages.append(words(client_of("carla").get("/teaching/")))
        archive = Archive.objects.get(release__campaign=self.campaign)
        self.counts = zipfile.ZipFile(io.BytesIO(archive.content)).read("counts.csv").decode()
        self.released = self.box
        return self.next_campaign(**next_fields)

    def seen(self):
        return self.pages, self.counts, self.card["exams"], self.card["blend"], self.card["runs"]

    def shares(self):
        return self.card["exams"]["n"], pytest.approx(self.card["exams"]["passed_within"])

    def surveyed(self):
        """The counts of the question "material" in earlier surveys."""
        rows = (line.split(",") for line in self.counts.splitlines())
        mine = (row for row in rows if row[4] == "material" and row[1] < "2027")
        return [[int(count) for count in row[5:9]] for row in mine]


def cohort(year, passing, failing):
    start = f"{year}-01-01"
    return [(start, f"{year}-06-01")] * passing + [(start, "")] * failing


def one(passes, year=2019):
    return cohort(year, passes, not passes)


THIRTY = cohort(2019, 18, 12)
SMALL_CHANGES = {
    "one more": lambda passes: (THIRTY, THIRTY + one(passes), {}),
    "one fewer": lambda passes: (THIRTY, cohort(2019, 18 - passes, 11 + passes), {}),
    "one outcome": lambda passes: (THIRTY, cohort(2019, 18, 11) + one(passes), {}),
    "nine more": lambda passes: (THIRTY, THIRTY + one(passes) * 9, {}),
    "a later date": lambda passes: (
        [*THIRTY, ("2023-09-01", "")],
        [*THIRTY, ("2023-09-01", "2024-03-01" if passes else "")],
        {"as_of": "2025-01-01"},
    ),
    "a later date, with nothing else to pass": lambda passes: (
        cohort(2022, 18, 12),
        [*cohort(2022, 18, 11), ("2022-01-01", "2024-03-01" if passes else "")],
        {"as_of": "2025-06-01"},
    ),
    "beside beginners": lambda passes: (
        THIRTY,
        THIRTY + [("2023-12-30", "")] * 20 + one(passes, 2023),
        {},
    ),
    "beside a cohort that has not reached the last cut": lambda passes: (
        THIRTY,
        [*THIRTY, *cohort(2022, 10, 10), ("2019-01-01", "2021-06-01" if passes else "")],
        {"as_of": "2023-06-01"},
    ),
    "with other cuts": lambda passes: (THIRTY, THIRTY + one(passes), {"years": "1,2"}),
    "as a correction": lambda passes: (THIRTY, THIRTY + one(passes), {"corrects": "on"}),
}


@pytest.mark.parametrize("change", SMALL_CHANGES)
def test_a_small_change_of_careers_cannot_be_seen(office, change):
    def history(passes):
        first, second, fields = SMALL_CHANGES[change](passes)
        return Office(office).careers(first).release().careers(second, **fields).release().seen()

    assert not tells_apart(history)


def test_ten_more_careers_are_seen(office):
    def history(passes):
        work = Office(office).careers(THIRTY).release()
        return work.careers(THIRTY + one(passes) * 10).release().seen()

    assert tells_apart(history)


def test_the_office_is_told_and_readers_see_the_earlier_date(office):
    work = Office(office).careers(THIRTY).release()
    assert "earlier figures" not in work.careers(THIRTY).release().said
    work.careers(THIRTY + one(False), as_of="2024-06-30").release()
    assert "The earlier figures stay in 1 course: 'LAW2'" in work.said
    sentence = "Of 30 students in the records up to 2024-01-01, 60% pass"
    pdf = readable(office.get(f"/results/courses/{work.released.pk}.pdf"))
    assert all(sentence in text for text in (work.pages[0], work.pages[2], pdf))


def test_careers_are_compared_with_all_that_was_published_and_with_nothing_else(office):
    work = Office(office).careers(THIRTY[:-1]).careers(THIRTY).release()
    assert work.shares() == (30, [0.6] * 3)
    assert work.careers(THIRTY + one(True) * 6).release().shares() == (30, [0.6] * 3)
    assert work.careers(THIRTY + one(True) * 10).release().shares() == (40, [0.7] * 3)
    office.post(f"/results/evidence/{Careers.objects.get().pk}/remove/", {"careers": 1})
    assert work.release().card["exams"] is None
    assert work.careers(THIRTY + one(False)).release().shares() == (30, [0.6] * 3)


def test_two_cohorts_cannot_be_taken_from_their_sum(office):
    def history(passes):
        later = cohort(2020, 19, 11)
        work = Office(office).careers(THIRTY).release().careers(later).release()
        assert work.shares() == (30, [19 / 30] * 3)
        return work.careers(THIRTY + later + one(passes)).release().seen()

    assert not tells_apart(history)


def test_each_years_new_cohort_is_published(office):
    work, students = Office(office), []
    for year in range(2019, 2024):
        students = students[-36:] + cohort(year, 7, 5)
        work.careers(students, as_of=f"{year + 1}-02-01").release()
        assert work.card["exams"]["term"] == f"the records up to {year + 1}-02-01"


def test_counted_outcomes_are_compared_with_dates_too(office):
    work = Office(office).careers(THIRTY).release()
    assert work.outcomes(18, 13).release().card["exams"] is None
    assert work.outcomes(30, 20).release().shares() == (50, [0.6])
    assert work.outcomes(31, 19).release().shares() == (50, [0.6])
    assert work.outcomes(20, 30).release().shares() == (50, [0.4])


def test_the_same_careers_can_be_cut_at_other_years(office):
    work = Office(office).careers(THIRTY).release()
    assert work.careers(THIRTY, years="0.25,1").release().shares() == (30, [0, 0.6])


def test_a_correction_takes_wrong_figures_away_for_good(office):
    work = Office(office).careers(THIRTY).release()
    assert work.careers(THIRTY, corrects="on").release().shares() == (30, [0.6] * 3)
    assert work.careers(cohort(2019, 16, 14), corrects="on").release().card["exams"] is None
    assert "none are shown in 1 course" in work.said
    assert work.careers(cohort(2019, 16, 15)).release().card["exams"] is None
    work.careers(cohort(2019, 6, 24), corrects="on").release()
    assert work.shares() == (30, [0.2] * 3)


def test_a_lower_threshold_does_not_lower_what_is_needed(office):
    work = Office(office).release(min_answers=10).careers(THIRTY).release()
    assert work.careers(THIRTY + one(True) * 19).release().shares() == (30, [0.6] * 3)


def test_two_releases_at_once_cannot_both_publish(office):
    work = Office(office).careers(THIRTY)
    close(work.campaign)
    save = release(Job(), work.campaign.pk, [work.box.pk], {"for": [], "categorical": []})
    work.next_campaign().careers(THIRTY + one(True)).release()
    with pytest.raises(InputError, match="released meanwhile"):
        save()
    assert Published.objects.count() == 1


TWELVE = ["4,3,2"] * 7 + ["2,1,4"] * 5
SURVEY_CHANGES = {
    "the same name": {},
    "another name": {"name": "other.csv"},
    "with teachers": {"teacher": "who"},
    "other questions": {"is:Q1": "exam", "is:Q2": "material"},
    "turned round": {"best": 1, "worst": 4},
    "another term": {"when": "2023-spring"},
    "as a correction": {"corrects": "on"},
}


@pytest.mark.parametrize("change", SURVEY_CHANGES)
def test_one_more_respondent_to_a_survey_cannot_be_seen(office, change):
    def history(content):
        work = Office(office).survey(TWELVE).release()
        late = "4,4,4" if content else "1,1,1"
        return work.survey([*TWELVE, late], **SURVEY_CHANGES[change]).release().seen()

    assert not tells_apart(history)


def test_a_survey_keeps_its_earlier_counts_until_ten_differ(office):
    work = Office(office).survey(TWELVE).release()
    office.post(f"/results/evidence/{Survey.objects.get().pk}/remove/")
    assert work.release().surveyed() == []
    for answers in TWELVE[1:], ["1,3,2", *TWELVE[1:]], TWELVE + ["1,1,1"] * 9:
        assert work.survey(answers).release().surveyed() == [[7, 0, 5, 0]]
        assert "earlier surveys differ from what was published" in work.said
    assert work.survey(TWELVE + ["1,1,1"] * 10).release().surveyed() == [[7, 0, 5, 10]]


def test_a_survey_that_was_read_wrongly_can_be_corrected(office):
    answers = ["4,3,2"] * 4 + ["1,1,4"] * 2
    work = Office(office).survey(answers, best=1, worst=4).release()
    assert work.survey(answers).release().surveyed() == [[4, 0, 0, 2]]
    assert work.survey(answers, when="2023-spring").release().surveyed() == [[4, 0, 0, 2]]
    assert work.survey(answers[1:], when="2023-spring", corrects="on").release().surveyed() == []


def test_a_survey_meets_the_campaigns_threshold_in_every_output(office):
    def history(content):
        work = Office(office).release(min_answers=10)
        work.survey(["4,4,4" if content else "1,1,1"] * 6).survey(TWELVE, "b.csv", "2025-spring")
        assert work.release().surveyed() == [[7, 0, 5, 0]]
        return work.seen()

    assert not tells_apart(history)


def test_what_is_held_back_cannot_be_read_in_the_database(office):
    def history(passes):
        work = Office(office).careers(THIRTY).survey(TWELVE).release()
        work.careers(THIRTY + one(passes)).survey([*TWELVE, "4,4,4" if passes else "1,1,1"])
        work.release()
        return [
            len(value) if name == "sealed" else value
            for model in (Careers, SurveyRun, Published)
            for row in model.objects.order_by("pk").values()
            for name, value in row.items()
            if name not in ("at", "teachers", "figures") and not name.endswith("id")
        ] + [
            entry.figures.get("n", entry.figures.get("cells"))
            for entry in Published.objects.order_by("pk")
        ]

    assert not tells_apart(history)
