"""What a study file written by hand may not do with its files, and how it is told so."""

import re
from pathlib import Path

import pytest

import docimo
from docimo.analysis.study.adjust import AdjustSection
from docimo.analysis.study.careers import CareersSection
from docimo.analysis.study.messages import in_study_terms
from docimo.analysis.study.panel import PanelSection
from docimo.analysis.study.sections import AnswersSection
from proposals import uses_of

ANSWERS = '[answers]\nfile = "a.csv"\ncourse = "course"\ncolumns = "Q1"\n'
SCALED = ANSWERS + "best = 5\nworst = 1\n"


@pytest.fixture
def report(write):
    def run(study, **files):
        for name, text in files.items():
            write(f"{name}.csv", text)
        return docimo.report(write("study.toml", study))

    return run


def people(name):
    return "course,who,Q1\n" + "".join(f"A,{name.format(k)},4\n" for k in range(12))


def test_students_names_cannot_name_teachers_or_courses(report):
    for study in (SCALED + 'teacher = "who"', SCALED.replace('= "course"', '= "who"')):
        with pytest.raises(docimo.InputError, match="changes from one respondent to the next"):
            report(study, a=people("Student {}"))


def test_respondents_addresses_are_no_key_but_teachers_are(write):
    flags = {"answers": "Q1", "best": 5, "worst": 1}
    with pytest.raises(docimo.InputError, match="the respondents' addresses"):
        docimo.score(write("a.csv", people("s{}@example.org")), unit="course", by="who", **flags)
    scores = docimo.score(write("b.csv", people("teacher@example.org")), unit="who", **flags)
    assert scores.rows["n"].to_list() == [12]


def test_a_reversed_question_must_be_decided(report, cases):
    text = (cases / "reversed_question.csv").read_text()
    study = SCALED.replace('"Q1"', '"Explanations were clear..I often felt lost"')
    with pytest.raises(docimo.InputError, match="'I often felt lost' run against"):
        report(study, a=text)
    lost = '[questions."I often felt lost"]\nreverse = '
    with pytest.raises(docimo.InputError, match="decide 'Explanations were clear'"):
        report(study + lost + "false")
    all_kept = '[questions."Explanations were clear..I often felt lost"]\nreverse = false'
    turned, kept = (report(study + more).rows["sdi"].mean() for more in (lost + "true", all_kept))
    assert turned > kept


def test_a_new_column_is_pointed_out(report):
    result = report(SCALED, a="course,Q1,Q2\n" + "A,4,5\n" * 5)
    assert "a.csv: left out 1 column that the study file does not name: 'Q2'." in result.notes
    assert uses_of(result.files)["Q2"] == "left out: the study file does not name it"


def test_only_the_counted_attempt_has_its_comment_shown(report):
    rows = "".join(f"A,s{k},4,{when} remark {k}\n" for when in ("old", "new") for k in range(5))
    study = SCALED + 'respondent = "who"\nrepeats = "last"\ncomments = "text"'
    result = report(study, a="course,who,Q1,text\n" + rows)
    assert result.evaluation.comments["comment"].to_list() == [f"new remark {k}" for k in range(5)]
    assert "5 repeated attempt" in result.files[0].rows


def test_facts_and_factors_come_from_several_tables(report):
    answers = "course,Q1\n" + "".join(
        f"C{k},{1 + (k * j) % 5}\n" for k in range(12) for j in range(9)
    )
    titles = "course,title,level\n" + "".join(f"C{k},Title {k},L{k % 2}\n" for k in range(12))
    sizes = "code,enrolled\n" + "".join(f"C{k},{10 + k}\n" for k in range(12))
    study = SCALED + (
        '[[courses]]\nfile = "b.csv"\ncourse = "course"\ntitle = "title"\n'
        '[[courses]]\nfile = "c.csv"\ncourse = "code"\nenrolment = "enrolled"\n'
        '[fair]\nfor = "level"\nlog = "enrolled"\n'
    )
    result = report(study, a=answers, b=titles, c=sizes)
    assert result.rows.select("title", "enrolled").row(2) == ("Title 2", 12)
    assert result.rows["fair"].count() == 12
    assert uses_of(result.files)["level"] == "a factor of the fair scores"


def test_tables_of_facts_may_not_disagree(report):
    tables = "".join(
        f'[[courses]]\nfile = "{name}.csv"\ncourse = "course"\ndepartment = "d"\n' for name in "bc"
    )
    with pytest.raises(docimo.InputError, match="differ on 'department' for 'A'"):
        report(SCALED + tables, a=people("{}"), b="course,d\nA,Law\n", c="course,d\nA,Art\n")


def test_a_message_names_the_key_and_leaves_the_users_text(report):
    with pytest.raises(docimo.InputError) as refusal:
        report(ANSWERS, a="course,Q1\nA,4\n")
    assert re.match(r"In \[answers\]: .* such as `best = 5`, `worst = 1`\.$", str(refusal.value))
    with pytest.raises(docimo.InputError, match=r"the answer 'a --na' is not .*\(`na`\)"):
        report(SCALED, a="course,Q1\nA,4\nA,a --na\n")


def test_every_flag_in_a_message_becomes_a_key_of_a_study():
    sections = (AnswersSection, CareersSection, AdjustSection, PanelSection)
    keys = {own.alias or name for section in sections for name, own in section.model_fields.items()}
    source = Path(docimo.__file__).parent
    modules = [*(source / "analysis").rglob("*.py"), *(source / "files").rglob("*.py")]
    text = " ".join(m.read_text("utf-8") for m in modules if m.stem not in ("duncan", "messages"))
    flags = set(re.findall(r"[ (\"](--[a-z][a-z-]+)", text)) - {"--template", "--save"}
    assert len(flags) > 20
    named = {re.match(r"`(\w+)", in_study_terms(flag))[1] for flag in flags}
    assert named <= keys | {"reverse", "middle"}


def test_a_real_row_that_adds_up_can_be_kept(report):
    counts = "course,good,poor\nA,31,12\nB,45,20\nTotal,76,32\n"
    study = '[answers]\nfile = "a.csv"\ncourse = "course"\ncounts = "good,poor"\n'
    assert report(study, a=counts).rows["course"].to_list() == ["A", "B"]
    assert report(study + "keep_totals = true").rows["course"].to_list() == ["A", "B", "Total"]


FACTS = '[courses]\nfile = "b.csv"\ncourse = "course"\nterm = "term"\nenrolment = "enrolled"\n'
ONE_TERM = "course,term,Q1\n" + "A,2024 Spring,4\n" * 20


def test_facts_join_on_terms_whatever_the_order_of_their_words(report):
    study, header = SCALED + 'term = "term"\n' + FACTS, "course,term,enrolled\n"
    assert report(study, a=ONE_TERM, b=header + "A,spring-2024,40\n").rows["turnout"][0] == 0.5
    with pytest.raises(docimo.InputError, match="has the terms 'SP24', and the answers have"):
        report(study, b=header + "A,SP24,40\n")


def test_the_enrolments_of_sections_add_up(report):
    rows = "".join(f"A,2024 Spring,{part},40\n" for part in ("x,T1", "x,T2", "y,T1"))
    study = SCALED + 'term = "term"\n' + FACTS + 'section = "group"\nteacher = "teacher"\n'
    result = report(study, a=ONE_TERM, b="course,term,group,teacher,enrolled\n" + rows)
    assert result.rows["enrolled"].to_list() == [80]


@pytest.mark.parametrize("spelling", ["C0-01", "Algebra"])
def test_a_mean_under_another_spelling_cannot_give_a_guest_away(report, spelling):
    answers = (
        "".join(f"C{k},T,{3 + j % 3}\n" for k in range(12) for j in range(12)) + "C0,Guest,1\n"
    )
    means = "".join(f"C{k},{20 + 7 * k},12,{3.5 + k % 5 / 5}\n" for k in range(1, 12))
    study = SCALED + (
        'teacher = "teacher"\n[adjust]\nfile = "b.csv"\ncourse = "course"\nrating = "mean"\n'
        'best = 5\nworst = 1\nfor = "size"\nrespondents = "n"\n'
    )
    table = f"course,size,n,mean\n{spelling},30,13,3.769\n{means}"
    rows = report(study, a="course,teacher,Q1\n" + answers, b=table).evaluation.adjust.rows
    assert rows.filter("withheld")["course"].to_list() == [spelling]
