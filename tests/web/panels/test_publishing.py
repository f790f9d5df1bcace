"""A panel that is published twice must not give one expert's grades away."""

import pytest

from docimo.web.panels.models import Publication
from docimo.web.panels.standing import standings_of
from histories import tells_apart
from panel_work import Work, logged
from world import client_of, person, words

THREE = {
    "eva": {"anna": ("0.9", "0.8"), "ben": ("0.5", "0.6"), "cleo": ("0.7", "0.3")},
    "finn": {"anna": ("0.8", "0.7"), "ben": ("0.4", "0.5"), "cleo": ("0.6", "0.4")},
    "gus": {"anna": ("0.7", "0.9"), "ben": ("0.6", "0.4"), "cleo": ("0.5", "0.5")},
}


def sheet(grade):
    return dict.fromkeys(("anna", "ben", "cleo"), (grade, grade))


def published(office, grades=THREE, **fields):
    work = Work(office, experts=tuple(grades), **{"min_experts": 3} | fields)
    return work.act("open").fill(grades).act("close", "report", "publish")


def add(work, **grades):
    work.post("experts/", experts="\n".join(person(name).email for name in grades))
    return work.fill(grades)


def remove(work, kind, member):
    work.post(f"{kind}/{member.pk}/remove/", with_grades="")


def seen_after_trying(work):
    """The office publishes in whichever way it can."""
    work.act("close", "report")
    for action in "publish", "publish-earlier":
        work.post("act/", action=action)
    return seen()


def seen():
    own = [(name, one) for name in ("anna", "ben", "cleo") for one in standings_of(person(name))]
    pages = [words(client_of(name).get(f"/standings/{one.pk}/")) for name, one in own]
    return [*pages, words(client_of("head-law").get("/standings/"))]


def late_sheet(work, grade):
    add(work, hal=sheet(grade))


def changed_grade(work, grade):
    work.hand_in("eva", back="")
    work.fill({"eva": {"ben": (grade, "0.6")}})


def replaced_expert(work, grade):
    remove(work, "experts", work.panel.sheets.get(expert=person("eva")))
    late_sheet(work, grade)


def other_weights(work, grade):
    late_sheet(work, grade)
    work.edit(weighting="agreed", share_lines="Clarity|9\nPace|1")


def fewer_teachers(work, grade):
    late_sheet(work, grade)
    remove(work, "teachers", work.panel.candidates.get(person=person("cleo")))


def lower_threshold(work, grade):
    late_sheet(work, grade)
    work.edit(min_experts=1)


def everyone_changes_one_indicator(work, grade):
    for expert, grades in THREE.items():
        work.hand_in(expert, back="")
        work.fill({expert: {teacher: ("0.15", pace) for teacher, (_, pace) in grades.items()}})
    add(work, hal=dict.fromkeys(THREE["eva"], ("0.15", grade)))


@pytest.mark.parametrize(
    "change",
    [
        late_sheet,
        changed_grade,
        replaced_expert,
        other_weights,
        fewer_teachers,
        lower_threshold,
        everyone_changes_one_indicator,
    ],
)
def test_one_experts_grades_cannot_be_seen(office, change):
    def history(strict):
        work = published(office).act("withdraw", "reopen")
        change(work, "0.1" if strict else "1")
        return seen_after_trying(work)

    assert not tells_apart(history)


def test_three_more_sheets_are_seen(office):
    def history(strict):
        work = published(office).act("withdraw", "reopen")
        add(work, hal=sheet("0.1" if strict else "1"), ida=sheet("0.5"), jo=sheet("0.5"))
        return seen_after_trying(work)

    assert tells_apart(history)


@pytest.mark.parametrize("min_experts", [1, 3])
def test_a_removed_sheet_stops_publication_and_the_earlier_standings_return(office, min_experts):
    work = published(office, THREE | {"hal": sheet("0.2")}, min_experts=min_experts)
    before = seen()
    work.act("withdraw", "reopen")
    remove(work, "experts", work.panel.sheets.get(expert=person("hal")))
    refusal = work.act("close", "report").post("act/", action="publish")
    for page in refusal, office.get(work.path):
        assert "a single expert’s grades of 'Anna', 'Ben', 'Cleo'" in words(page)
    work.act("publish-earlier")
    assert seen() == before
    assert "see the earlier standings" in words(office.get(work.path))
    assert logged("release")[-1] == "Published the earlier standings of the panel “Visits”."


def test_every_earlier_publication_counts(office):
    work = published(office).act("withdraw", "reopen")
    add(work, hal=sheet("0.1"), ida=sheet("0.2"), jo=sheet("0.3"), kim=sheet("1"))
    work.act("close", "report", "publish", "withdraw", "reopen")
    for name in "hal", "ida", "jo":
        remove(work, "experts", work.panel.sheets.get(expert=person(name)))
    assert work.act("close", "report").post("act/", action="publish").status_code == 400


def test_the_same_grades_can_be_published_with_other_weights_and_fewer_teachers(office):
    work = published(office).act("withdraw", "reopen")
    changed_grade(work, "0.1")
    remove(work, "teachers", work.panel.candidates.get(person=person("ben")))
    work.edit(weighting="fitted")
    work.act("close", "report")
    assert work.post("act/", action="publish-earlier").status_code == 400
    work.act("publish")
    assert standings_of(person("anna"))[0].figures["teachers"] == 2


def test_a_withheld_teacher_is_not_shown_by_asking_for_fewer_experts(office):
    work = Work(office, ("anna", "ben", "cleo", "dan"), tuple(THREE), min_experts=3).act("open")
    work.grade("eva", "dan", "0.1", "0.1")
    for expert in "finn", "gus":
        work.grade(expert, "dan", skipped="on")
    work.fill(THREE).act("close", "report", "publish", "withdraw").edit(min_experts=1)
    assert "grades of 'Dan'." in words(work.act("report").post("act/", action="publish"))


@pytest.mark.parametrize("indicators", ["Clarity\nPace", "Clearness\nTempo", "Clarity\nPace\nWit"])
def test_sheets_typed_again_in_a_new_panel_count_as_published(office, indicators):
    published(office).act("withdraw", "delete")
    more = ("0.5",) * indicators.count("Wit")
    grades = {
        expert: {teacher: cells + more for teacher, cells in own.items()}
        for expert, own in (THREE | {"hal": sheet("1")}).items()
    }
    work = Work(office, experts=tuple(grades), min_experts=3, indicator_lines=indicators)
    work.act("open").fill(grades).act("close", "report")
    assert work.post("act/", action="publish").status_code == 400
    assert Publication.objects.get().standings == {}


def test_a_new_round_is_published_although_most_grades_recur(office):
    published(office)
    again = {expert: grades | {"cleo": ("0.6", "0.6")} for expert, grades in THREE.items()}
    published(office, again, name="Autumn")
    assert len(standings_of(person("cleo"))) == 2
