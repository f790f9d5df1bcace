import hashlib
import io
import re
import zipfile

import polars as pl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

import docimo
from docimo.web.accounts.models import Person
from docimo.web.jobs.models import Job
from docimo.web.panels import demo, reporting, urls
from docimo.web.panels.models import Observation, ReportFile, Standing
from docimo.web.panels.standing import standings_of
from panel_work import Work, logged
from world import client_of, make_run, person, words


def test_a_report_never_outlives_what_it_rests_on(work):
    work.fill().act("close", "report")
    assert work.post("teachers/", teachers=[person("dan").pk]).status_code == 400
    work.edit(guidance="Only words")
    assert work.panel.state == "reported"
    work.edit(min_experts=2)
    assert (work.panel.state, work.get("index.html").status_code) == ("closed", 404)
    work.act("report", "publish")
    assert "now fixed" in words(work.edit(weighting="fitted"))
    for action in "reopen", "delete", "report", "unknown":
        assert work.post("act/", action=action).status_code == 400
    work.act("withdraw", "reopen")
    assert not ReportFile.objects.exists()
    assert not Standing.objects.exists()
    assert logged("release") == ["Published the panel “Visits”.", "Withdrew the panel “Visits”."]
    work.act("delete")
    assert not Observation.objects.exists()


def test_a_report_is_not_saved_if_grading_was_reopened_meanwhile(work):
    save = reporting.task(None, work.pk, work.fill().act("close").panel.revision)
    work.act("reopen", "close")
    with pytest.raises(docimo.InputError, match="in the meantime"):
        save()
    assert not Standing.objects.exists()


def test_a_second_click_makes_no_second_report(work):
    work.fill().act("close")
    assert work.post("act/", action="report").url == work.post("act/", action="report").url


def test_a_failed_analysis_changes_nothing_and_says_why(work):
    work.grade("eva", "anna", "good", "good")
    work.act("close", "report")
    said = words(work.office.get(f"/jobs/{Job.objects.get().pk}/"))
    assert "nothing was changed. Fewer than two teachers have grades" in said
    assert (work.panel.state, ReportFile.objects.count()) == ("closed", 0)


SHARES = pl.DataFrame({"indicator": ["Clarity", "Pace"], "share": [3, 1]})


@pytest.mark.parametrize(
    ("fields", "weights"),
    [
        ({"weighting": "fitted"}, None),
        ({"weighting": "equal"}, "equal"),
        ({"weighting": "agreed", "share_lines": "pace|25%\nClarity|75"}, SHARES),
    ],
)
def test_the_report_is_that_of_the_library_on_the_export(office, tmp_path, fields, weights):
    work = Work(office, **fields).act("open").fill().act("close", "report", "publish")
    (grades := tmp_path / "grades.csv").write_bytes(work.post("grades/").content)
    result = docimo.panel(grades, weights=weights)
    assert result.order == "Anna > Ben = Cleo"
    folder = result.save_report(tmp_path / "report").parent
    for name in "index.html", "panel-teachers.html", "panel-checks.html":
        body = (folder / name).read_text().partition("</h1>")[2].partition("</main>")[0]
        assert "<table" in body
        assert body in work.get(name).text
    assert work.get("data/panel.json").json()["rows"] == [
        pytest.approx(row) for row in result.rows.to_dicts()
    ]
    assert hashlib.sha256(grades.read_bytes()).hexdigest() in work.get("methods.html").text
    for row in result.rows.to_dicts():
        (standing,) = standings_of(person(row["teacher"].lower()))
        assert all(standing.figures[name] == row[name] for name in ("n", "rank_low", "rank_high"))
        own = result.profiles.filter(teacher=row["teacher"]).select("grade", "standing").rows()
        assert [(cell["grade"], cell["standing"]) for cell in standing.figures["profile"]] == own


def test_every_download_of_the_static_report_is_offered_and_logged(work):
    work.fill().act("close", "report")
    links = set(re.findall(r'href="(data/[^"]+|tables.xlsx)"', work.get("methods.html").text))
    assert work.get("charts/panel-scores.svg")["Content-Type"] == "image/svg+xml"
    whole = zipfile.ZipFile(io.BytesIO(work.get("report.zip").content))
    assert links == {name for name in whole.namelist() if re.match("data/|tables", name)}
    assert all(work.get(link).content == whole.read(link) for link in links)
    assert not any(b"Finn" in whole.read(name) for name in whole.namelist())
    work.exported()
    assert len(logged("export")) == len(links) + 2
    assert [work.get(path).status_code for path in ("nothing.csv", "a%00")] == [404, 404]


def test_a_standing_shows_a_tie_and_names_nobody_else(work):
    work.fill().act("close", "report", "publish")
    (standing,) = standings_of(person("ben"))
    said = words(client_of("ben").get(f"/standings/{standing.pk}/"))
    assert "Rank 2 to 3 of 3 teachers. A tie with 1 other" in said
    assert "Clarity Can be followed 0.70" in said
    assert not re.search("Anna|Cleo|Eva|Finn", said + str(standing.figures))


def test_a_teacher_with_too_few_experts_is_withheld(office):
    work = Work(office, ("anna", "ben", "cleo", "dan"), min_experts=2).act("open")
    work.grade("eva", "dan", "0.123", "0.123")
    work.grade("finn", "dan", skipped="on")
    work.fill().act("close", "report", "publish")
    (standing,) = standings_of(person("dan"))
    assert standing.figures is None
    assert "Withheld" in words(client_of("dan").get(f"/standings/{standing.pk}/"))
    assert standings_of(person("anna"))[0].figures["teachers"] == 3
    assert "0.123" not in work.get("data/panel-profiles.csv").text


@pytest.mark.parametrize(
    "names",
    [
        ("Sam Lee", "sam  lee.", "<script>x</script>"),
        ("=1+1", "'=1+1", "</main><script>"),
        ("", "\u200b", "Mean"),
        ("007", "7", "7.0"),
    ],
)
def test_odd_names_stay_text_and_keep_their_own_grades(office, names):
    for teacher, name in zip(("anna", "ben", "cleo"), names, strict=True):
        Person.objects.filter(pk=person(teacher).pk).update(name=name)
    odd = {"name": "<script>", "guidance": "<script>", "indicator_lines": "=<script>|<script>"}
    work = Work(office, experts=("eva",), **odd).act("open")
    work.fill({"eva": {"anna": ("0.9",), "ben": ("0.5",), "cleo": ("0.7",)}})
    work.act("close", "report", "publish")
    standings = [standings_of(person(name))[0] for name in ("anna", "ben", "cleo")]
    assert [one.figures["rank_low"] for one in standings] == [1, 3, 2]
    pages = [client_of("eva").get(path) for path in (work.sheet, work.form("cleo"))]
    pages += [office.get(path) for path in (work.path, f"/standings/{standings[2].pk}/")]
    pages += [work.get(name) for name in ("index.html", "panel-teachers.html", "methods.html")]
    assert all("&lt;script&gt;" in one.text and "<script>" not in one.text for one in pages)
    assert not any(cell.startswith("=") for row in work.exported() for cell in row.values())


def test_who_may_open_what(office, work):
    other = Work(office, experts=("gus",), name="Other").act("open")
    panel = work.fill().act("close", "report").panel
    member, own = panel.candidates.first().pk, panel.standings.get(person__name="Anna").pk
    people = {"office", "eva", "finn", "gus", "anna", "ben", "head-law", "head-maths", "s0"}
    clients = {name: client_of(name) for name in people}

    def admitted(path, method="get"):
        assert getattr(client_of(None), method)(path).url.startswith("/sign-in/")
        codes = {name: getattr(one, method)(path).status_code for name, one in clients.items()}
        return {name for name, code in codes.items() if code not in (403, 404)}

    for route in urls.urlpatterns:
        if (pattern := str(route.pattern)).startswith("panels/"):
            path = re.sub("<int:(pk|like)>", str(work.pk), pattern)
            path = path.replace("<int:member>", str(member)).replace("<path:path>", "index.html")
            assert admitted(f"/{path}") == {"office"}, path
    assert admitted("/grading/") == {"eva", "finn", "gus"}
    assert admitted(work.sheet) == admitted(work.form("anna")) == {"eva", "finn"}
    for path in work.form("anna"), f"{work.sheet}hand-in/":
        assert admitted(path, "post") == {"eva", "finn"}
    assert admitted(f"{other.sheet}{member}/", "post") == set()
    assert (admitted(f"/standings/{own}/"), admitted("/standings/")) == ({"office"}, set())
    assert standings_of(person("anna")) == []

    work.act("publish")
    assert admitted(f"/standings/{own}/") == {"office", "anna", "head-law"}
    assert admitted("/standings/") == {"anna", "ben", "head-law", "head-maths"}
    for name, seen in ("ben", ["Ben"]), ("head-law", ["Anna", "Ben"]), ("head-maths", ["Cleo"]):
        assert re.findall("Anna|Ben|Cleo", words(clients[name].get("/standings/"))) == seen
    work.act("withdraw")
    assert admitted(f"/standings/{own}/") == {"office"}


def test_fifty_teachers_by_ten_indicators_take_no_more_queries(office):
    def queries(teachers, indicators):
        names = [f"t{teachers}-{number}" for number in range(teachers)]
        make_run(f"BIG{teachers}", 0, names)
        lines = "\n".join(f"Indicator {number}" for number in range(indicators))
        work = Work(office, names, name=f"Of {teachers}", indicator_lines=lines).act("open")
        for place, candidate in enumerate(work.panel.candidates.all()):
            for sheet in work.panel.sheets.all():
                cells = [f"{place / 100} to 0.6"] * indicators
                sheet.observations.create(candidate=candidate, cells=cells, state="graded")
        work.fill({"eva": {}, "finn": {}}).act("close", "report", "publish")
        visits = {
            "office": [
                "/panels/",
                *(work.path + p for p in ("", "teachers/", "report/index.html")),
            ],
            "eva": ["/grading/", work.sheet, work.form(names[0])],
            "head-law": ["/standings/", f"/standings/{work.panel.standings.first().pk}/"],
        }
        counts = {}
        for name, paths in visits.items():
            for place, path in enumerate(paths):
                client = client_of(name)
                with CaptureQueriesContext(connection) as captured:
                    assert client.get(path).status_code == 200
                counts[name, place] = len(captured)
        return counts

    assert queries(2, 1) == queries(50, 10)


def test_the_demo_has_a_published_panel_and_a_sheet_to_fill(office, django_assert_num_queries):
    teachers, experts = [*map(person, ("anna", "ben", "cleo"))], [person("eva"), person("finn")]
    demo.fill(person("office"), teachers, experts)
    with django_assert_num_queries(1):
        assert [(one.figures["n"], one.panel.best) for one in standings_of(teachers[0])] == [(2, 1)]
    assert re.findall("To fill in|Handed in", client_of("eva").get("/grading/").text) == [
        "To fill in",
        "Handed in",
    ]
