import re
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import polars as pl
import pytest

import docimo
from docimo.analysis.study.adjust import AdjustSection, run_adjust
from docimo.analysis.study.sections import Policy
from docimo.reports.adjust import add_adjust
from docimo.reports.site import Site

MARKUP = "<b>$x$ & co"


@pytest.fixture(scope="module")
def table():
    """Synthetic. The first row has too few answers, and the last has no rating."""
    rng = np.random.default_rng(0)
    size = rng.integers(12, 200, 80)
    return pl.DataFrame(
        {
            "course": [f"Course {80 - n}" for n in range(79)] + [MARKUP],
            "size": size,
            "kind": [("lab", "lecture", MARKUP)[n % 3] for n in range(80)],
            "answers": [2, *size[1:] // 2],
            "mean": [1.2345, *(4.9 - size / 250 - rng.beta(2, 5, 80) * 2).round(2)[2:], None],
            "salary": 51_234,
        },
        strict=False,
    )


@pytest.fixture(scope="module")
def result(table):
    settings = {"rating": "mean", "best": 5, "worst": 1, "factors": "size,kind"}
    return docimo.adjust(table, **settings, respondents="answers", tests="0 0 1 -1")


@pytest.fixture(scope="module")
def folder(result, tmp_path_factory):
    return result.save_report(tmp_path_factory.mktemp("adjust") / "report").parent


def test_the_first_page_has_every_course_and_the_caveat(folder, result):
    page = (folder / "index.html").read_text()
    assert "also removes real differences that go with it" in page
    assert re.findall(r">Course (\d+)", page) == [str(n) for n in range(2, 81)]
    row = result.rows.row(1, named=True)
    assert re.search(rf">Course 79.*>{row['mean']:.2f}<.*<b>{row['adjusted']:.2f}</b>", page)
    assert re.search(">Course 80.*withheld", page)
    assert "incomplete" in page


def test_no_file_holds_a_withheld_rating_or_live_markup(folder):
    for path in folder.rglob("*.*"):
        if path.suffix == ".xlsx":
            with ZipFile(path) as book:
                text = "".join(book.read(name).decode() for name in book.namelist())
        else:
            text = path.read_text()
        assert not re.search(r"(?<![\d.])1\.2345(?!\d)", text), path
        assert path.parent.name == "data" or MARKUP not in text, path
    assert MARKUP in "".join(
        ElementTree.parse(folder / "charts/adjust-effects.svg").getroot().itertext()
    )


def test_the_worked_example_ends_at_the_courses_figure(folder, result):
    page = (folder / "adjust-model.html").read_text()
    course = re.search("The example is (.*?), rated", page)[1]
    row, lam = result.rows.filter(course=course).row(0, named=True), result.model.formula.lam
    moved = float(re.search(r"h\(([\d.]+)\) gives", page)[1])
    assert 6 - (1 + lam * moved) ** (1 / lam) == pytest.approx(row["adjusted"], abs=1e-4)


def test_a_repeated_number_is_not_taken_for_the_courses_name(table):
    ages = table.drop("course").with_columns(age=30 + pl.int_range(80) % 50)
    result = docimo.adjust(ages, rating="mean", best=5, worst=1, factors="size", min_answers=1)
    assert result.brief().columns[0] == "size"


def test_a_factor_of_many_categories_leaves_the_others_in_the_chart(table):
    many = table.with_columns(
        kind=pl.format("k{}", pl.int_range(80) % 35), odd=pl.int_range(80) % 2
    )
    result = docimo.adjust(many, rating="mean", best=5, worst=1, factors="kind,odd", min_answers=1)
    picture = result.charts["adjust-effects"].svg().decode()
    assert (picture.count(">kind: "), picture.count(">odd: ")) == (29, 1)


def test_the_reports_model_can_be_applied(folder, result, table):
    again = docimo.adjust(table, model=folder / "data/adjust-model.json")
    assert again.rows["adjusted"].equals(result.rows["adjusted"])


def test_the_pages_are_accessible_and_fit_a_phone(folder, check_pages):
    check_pages(folder, ["index.html", "adjust-model.html"])


def test_a_study_links_courses_and_passes_on_no_unnamed_column(table, result, tmp_path):
    table.with_columns(year=2026, season=pl.lit("spring")).write_csv(tmp_path / "means.csv")
    settings = {"file": "means.csv", "course": "course", "term": ["year", "season"]}
    settings |= {"rating": "mean", "best": 5, "worst": 1, "for": ["size", "kind"]}
    uncounted = AdjustSection.model_validate(settings, context={"folder": tmp_path})
    with pytest.raises(docimo.InputError, match=r"`respondents`.*`min_answers = 1` under"):
        run_adjust(uncounted, Policy(), None, [])
    assert run_adjust(uncounted, Policy(min_answers=1), None, []).rows["withheld"].sum() == 0
    settings["respondents"] = "answers"
    section, readings = AdjustSection.model_validate(settings, context={"folder": tmp_path}), []
    done = run_adjust(section, Policy(), None, readings)
    assert done.rows["adjusted"].equals(result.rows["adjusted"])
    assert "salary" not in done.rows.columns
    site = Site("Study", readings[0].provenance({}))
    add_adjust(site, done, {"COURSE 7": {"name": "Optics", "page": "courses/7"}})
    assert '<a href="courses/7.html">Optics</a>' in site.save(tmp_path / "out").read_text()
    (row,) = site.sections["course"][0][1]["rows"]["COURSE 7"]
    assert row["term"] == "2026 spring"
