import io

import pytest
import xlsxwriter
from django.core.files.uploadedfile import SimpleUploadedFile

from docimo.web.accounts.models import Person
from docimo.web.audit.models import Action, record
from docimo.web.campaigns.models import Evaluation
from docimo.web.catalogue.models import Course, Enrolment, Run, Teaching, Term
from docimo.web.catalogue.roster import importing
from docimo.web.uploads.models import Upload
from service import field, roster
from world import words

UNTIDY = """Enrolments of the Faculty of Law

Semester;Course code;Title;Department;Teachers;Teacher e-mail;Matricola;Student e-mail;Language
2027-spring;LAW1;Torts;Law;Anna A / Ben B;"Anna@Uni.example; b@uni.example";007;S0@Uni.Example;ita
2027-SPRING;law1;;law;;;007;s0@uni.example;
2026-autumn;LAW 1;Torts;Law;Anna A;anna@uni.example;008;s1@uni.example;de-AT
"""


def preview(office, content, name="roster.csv", choices=None):
    content = content.encode("cp1252") if isinstance(content, str) else content
    path = office.post("/courses/import/", {"file": SimpleUploadedFile(name, content)}).url
    return path, office.post(path, choices) if choices else office.get(path)


def imported(office, content, name="roster.csv", **choices):
    path, shown = preview(office, content, name, choices)
    return words(office.post(path, choices | {"import": field(shown.text, "import")}, follow=True))


def enrolments():
    rows = Enrolment.objects.values_list("run__term__name", "run__course__code", "person__email")
    return sorted(rows)


def test_an_untidy_file_is_normalised_merged_and_safe_to_repeat(office):
    _, shown = preview(office, UNTIDY)
    assert "Put 1 address in small letters" in shown.text and "Merged 1 row" in shown.text
    assert "Enrolments 2 – – –" in words(shown)
    assert not Course.objects.exists() and Person.objects.count() == 1
    assert "enrolments: 2 new" in imported(office, UNTIDY)
    assert "nothing changed" in imported(office, UNTIDY)
    assert enrolments() == [
        ("2026-autumn", "LAW1", "s1@uni.example"),
        ("2027-spring", "LAW1", "s0@uni.example"),
    ]
    assert [term.name for term in Term.objects.all()] == ["2026-autumn", "2027-spring"]
    spring = Teaching.objects.filter(run__term__name="2027-spring")
    assert sorted(spring.values_list("person__name", flat=True)) == ["Anna A", "Ben B"]
    students = Person.objects.exclude(enrolments=None).values_list("number", "language")
    assert sorted(students) == [("007", "it"), ("008", "de")]
    assert [run.enrolled for run in Run.objects.all()] == [1, 1]


@pytest.mark.parametrize("audited", [True, False])
def test_a_change_between_the_plan_and_the_lock_is_taken_into_account(office, monkeypatch, audited):
    imported(office, roster(1))
    plan_for, plans = importing.plan_for, []

    def overtaken(*arguments):
        plans.append(plan_for(*arguments))
        if len(plans) == 1 and audited:
            Enrolment.objects.all().delete()
            record("someone", Action.ROLE, "Took a student off a course.")
        elif len(plans) == 1:
            Person.objects.create(email="s1@uni.example")
        return plans[-1]

    monkeypatch.setattr(importing, "plan_for", overtaken)
    imported(office, roster(2))
    assert [email for *_, email in enrolments()] == ["s0@uni.example", "s1@uni.example"]
    assert Person.objects.get(number="N1").email == "s1@uni.example"


def test_separate_files_join_by_student_number(office):
    imported(office, roster(2))
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate([["Module", "Student ID", "Year"], ["ECO1", "n1", 2]]):
            sheet.write_row(place, 0, row)
    choices = {"course": "Module", "number": "Student ID", "one_term": "2027-spring"}
    imported(office, file.getvalue(), "more.xlsx", **choices, facts="Year")
    assert ("2027-spring", "ECO1", "s1@uni.example") in enrolments()
    assert Run.objects.get(course__code="ECO1").facts == {"Year": "2"}
    assert not Upload.objects.exists()


def test_a_student_number_keeps_the_zeros_that_the_sheet_shows(office):
    header = "term,course,student number,email"
    imported(office, f"{header}\n2027-spring,LAW1,000101,s@uni.example\n")
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, header.split(","))
        row = ["2027-spring", "LAW2", 101, "s@uni.example"]
        sheet.write_row(1, 0, row, book.add_format({"num_format": "000000"}))
    assert "enrolments: 1 new" in imported(office, file.getvalue(), "more.xlsx")
    assert Person.objects.get(email="s@uni.example").number == "000101"


def test_students_are_removed_only_on_request_and_only_from_listed_courses(office):
    imported(office, roster(3, ["LAW1", "LAW2"]))
    imported(office, roster(1))
    assert len(enrolments()) == 6
    choices = {"course": "course", "term": "term", "email": "email", "replace": "on"}
    assert "enrolments: 2 removed" in imported(office, roster(1), **choices)
    assert dict(Run.objects.values_list("course__code", "enrolled")) == {"LAW1": 1, "LAW2": 3}
    assert Teaching.objects.count() == 2


def test_choices_that_were_not_previewed_are_not_imported(office):
    path, shown = preview(office, roster(1))
    other = {"course": "title", "term": "term", "import": field(shown.text, "import")}
    assert "Nothing is saved yet" in office.post(path, other).text
    assert not Course.objects.exists()


def test_a_new_address_for_a_known_number_is_the_same_student(office):
    imported(office, roster(1))
    imported(office, roster(1).replace("s0@", "married@"))
    assert enrolments() == [("2027-spring", "LAW1", "married@uni.example")]


def test_a_late_course_joins_the_open_campaign(office, evaluation):
    imported(office, "term,course,email\n2027-spring,LAW9,s0@uni.example\n")
    assert Evaluation.objects.filter(run__course__code="LAW9").exists()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            "T,A,,,1,a@u.example\nT,A,,,2,nobody",
            "roster.csv, row 3, column 'email': 'nobody' is not",
        ),
        ("T,A,,,1,a@u.example\nT,B,,,1,b@u.example", "row 3, column 'email': an earlier row"),
        ("T,A,,,1,a@u.example\nT,,,,2,b@u.example", "row 3, column 'course': it is empty"),
        ("T,A,Law,,,\nT,A,Art,,,", "row 3, column 'department': an earlier row says otherwise"),
        ("T,A,,,9,", "no e-mail address is known for the student 9"),
        ("T,A,,a@u.example and b@,,", "is not one or more e-mail addresses"),
        ("T,A,,,OFFICE,a@u.example", "belongs to office@uni.example"),
        (f"T,{'A' * 101},,,,", "over 100 characters"),
    ],
)
def test_a_faulty_file_names_its_cause_and_saves_nothing(office, rows, message):
    _, shown = preview(office, f"term,course,department,teacher email,student id,email\n{rows}\n")
    assert message in words(shown)
    assert 'name="import"' not in shown.text and not Course.objects.exists()


def test_a_mislabelled_or_oversized_upload(office):
    assert "but looks like a PDF" in words(preview(office, b"%PDF-1.7")[1])
    reply = office.generic("POST", "/courses/import/", b"x", CONTENT_LENGTH=str(10**9))
    assert reply.status_code == 413 and "limit of 200 MB" in reply.text


def test_the_catalogue_can_be_kept_by_hand(office):
    office.post("/courses/terms/", {"name": "Second"})
    office.post("/courses/terms/", {"name": "First"})
    assert "already in use" in office.post("/courses/terms/", {"name": "FIRST"}).text
    term = Term.objects.get(name="First")
    office.post(f"/courses/terms/{term.pk}/", {"earlier": 1})
    assert [each.name for each in Term.objects.all()] == ["First", "Second"]
    page = office.post("/courses/new/", {"code": "<b>1", "term": term.pk}).url
    office.post(f"{page}members/", {"role": "student", "person": "office"})
    assert Run.objects.get().enrolled == 1 and "<b>1" not in office.get(page).text
    unknown = office.post(f"{page}members/", {"role": "teacher", "person": "x@uni.example"})
    assert "Add them under People" in unknown.text
    assert "still in use" in office.post(f"/courses/terms/{term.pk}/", {"delete": 1}).text
    office.post(f"{page}delete/")
    assert not Run.objects.exists()
