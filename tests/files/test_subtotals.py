"""Rows that only add up others. In the tables here, a star marks those that must be set aside."""

import io

import numpy as np
import polars as pl
import pytest

import docimo
from docimo.files import frames
from docimo.files.reading import Reading
from docimo.files.table import ROW

TABLES = {
    "an unknown word": "ALG,a,10,0,0 ALG,b,6,4,0 *ALG,Ukupno,16,4,0 BOT,a,0,5,5 BOT,b,5,5,0 "
    "*BOT,Ukupno,5,10,5",
    "the block's name": "ALG,a,9,1,0 ALG,b,6,4,0 *ALG_Razem,,15,5,0 BOT,a,0,5,5 *BOT_Razem,,0,5,5 "
    "*Suma_końcowa,,15,10,5",
    "a pivot table": "ALG,a,10,, ,b,6,4, *ALG_Total,,16,4, BOT,a,,5,5 ,b,1,4,5 *BOT_Total,,1,9,10 "
    "*Grand_Total,,17,13,10",
    "no label": "ALG,a,9,1,0 ALG,b,6,4,0 *ALG,(blank),15,5,0 BOT,a,0,5,5 BOT,b,0,4,6 *,,15,14,11",
    "above": "*ALG,Alle,15,5,0 ALG,a,9,1,0 ALG,b,6,4,0 *BOT,Alle,1,9,10 BOT,a,0,5,5 BOT,b,1,4,5 "
    "*Total,,16,14,10",
    "names of their own": "*Law,x,15,5,2 A,x,9,1,0 B,x,6,4,2 *Arts,x,7,9,10 C,x,0,5,5 D,x,7,4,5",
    "numbered courses": "101,a,9,1,0 101,b,6,4,0 *101,Total,15,5,0 102,a,0,5,5 102,b,1,4,5 "
    "*102,Total,1,9,10 *,Total,16,14,10",
    "a grand total first": "*Összesen,,60,45,20 A,x,30,20,5 B,x,20,15,5 C,x,10,10,10",
    "thousands": "A,x,900,400,5 B,x,800,700,5 *Total,,1.700,1.100,10 C,x,3,2,1",
    "totals and averages": "A,x,9,1,0 B,x,5,3,0 *Total,,14,4,0 *Average,,7,2,0",
    "a total of more than is shown": "A,x,9,1,0 B,x,5,3,0 C,x,1,1,1 D,x,2,2,0 E,x,4,0,1 "
    "*Total,,23,9,2",
    "a row of units": ",,n,n,n A,a,9,1,0 A,b,6,4,0 *A,Total,15,5,0 B,a,3,3,1",
    "one total that is mistyped": "A,a,9,1,0 A,b,6,4,0 *A,Total,15,5,0 B,a,3,3,1 B,b,3,2,2 "
    "*B,Total,6,5,4",
    "a rounded percentage": "A,a,9,1,90 A,b,6,4,60 *A,Total,15,5,75 B,a,2,8,20 B,b,4,6,40 "
    "*B,Total,6,14,30",
    "a real question": "ALG,a,10,0,0 ALG,b,0,10,0 ALG,Total,10,0,0 BOT,a,0,5,5 BOT,Total,4,5,1",
    "a real course": "ALG,a,10,2,0 BOT,a,3,4,0 Total,a,20,14,1",
    "one real question that adds up": "A,a,1,0,0 A,b,0,1,0 A,Total,1,1,0 B,a,5,5,0 B,b,6,4,0 "
    "B,Total,7,3,0",
    "a coincidence": "A,x,3,2,0 B,x,4,1,1 C,x,7,3,1 D,x,2,2,2",
    "a coincidence at the end": "A,x,3,2,0 B,x,4,1,1 C,x,7,3,1",
    "a course's own question": "Anna,clear,4,2,0 Bruno,clear,5,3,0 ,material,9,5,0",
    "twins": "Physics,x,12,7,1 Physics_II,x,12,7,1 Law,x,3,0,0 Law_II,x,3,0,0",
    "ratings": "ALG,ok,1,1,1 ALG,fine,1,1,2 ALG,,2,2,3",
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
@pytest.mark.parametrize("typed", [False, True])
def test_which_rows_are_set_aside(write, monkeypatch, table, typed):
    lines = table.split()
    text = "\n".join(["c,q,good,fair,poor", *lines]).replace("*", "").replace("_", " ")
    monkeypatch.setattr(frames, "BATCH_ROWS", 2)
    typed = typed and "." not in text
    reading = Reading(pl.read_csv(io.StringIO(text)) if typed else write("t.csv", text))
    kept = reading.collect(["c"])[ROW] - (1 if typed else 2)
    assert [lines[place] for place in kept] == [line for line in lines if line[0] != "*"]


def test_subtotals_are_accounted_for(cases):
    settings = {"unit": "Course", "counts": "Strongly agree..Strongly disagree"}
    result = docimo.score(cases / "subtotal_rows.csv", question="Question", **settings)
    assert set(result.rows["n"]) == {10}
    assert "read 6 rows, used 4, set aside 2 (2 summary row)" in result.notes[0]


def test_a_total_that_does_not_add_up_is_pointed_out(write):
    path = write("t.csv", "c,good,poor\nA,9,1\nB,3,12\nTotal,5,5\n")
    result = docimo.score(path, unit="c", counts="good,poor")
    assert result.rows["c"].to_list() == ["A", "B", "Total"]
    assert any(note.startswith("Row 4 is called a total") for note in result.notes)


def counts(courses, most, seed=0):
    """Three questions for each course."""
    rng = np.random.default_rng(seed)
    cells = rng.multinomial(rng.integers(1, most, 3 * courses), [0.5, 0.3, 0.15, 0.05])
    keys = {"c": [f"C{k // 3}" for k in range(3 * courses)], "q": ["a", "b", "c"] * courses}
    return pl.DataFrame(keys | dict(zip("wxyz", cells.T, strict=True)))


def summed(rows, label="Yhteensä"):
    return rows.select(pl.lit(label).alias("c"), pl.lit("").alias("q"), pl.col(*"wxyz").sum())


@pytest.mark.parametrize("shape", ["each course", "first", "last"])
def test_sums_across_batches(monkeypatch, shape):
    monkeypatch.setattr(frames, "BATCH_ROWS", 1001)
    rows = counts(1500, 40)
    each = rows.group_by("c").agg(pl.lit("Kaikki").alias("q"), pl.col(*"wxyz").sum())
    parts = {
        "each course": [pl.concat([rows, each]).sort("c", maintain_order=True), summed(rows)],
        "first": [summed(rows), rows],
        "last": [rows, summed(rows)],
    }
    read = Reading(pl.concat(parts[shape])).collect(["w"])
    assert (read.height, read["w"].sum()) == (4500, rows["w"].sum())


def test_a_subtotal_that_shows_too_late_stops_the_run(monkeypatch):
    monkeypatch.setattr(frames, "BATCH_ROWS", 1001)
    first, second = counts(2000, 40).iter_slices(3000)
    table = pl.concat([first, summed(first), second, summed(second)])
    with pytest.raises(docimo.InputError, match="row 3001: it adds up the rows above"):
        Reading(table).collect(["w"])


@pytest.mark.parametrize("most", [3, 8, 30])
def test_chance_drops_no_real_row(most):
    for seed in range(40):
        rows = counts(2 + seed, most, seed)
        for table in (rows, rows.with_columns(q=pl.format("course {}", pl.row_index()))):
            assert Reading(table).collect(["w"]).height == table.height


def test_chance_drops_no_student():
    rng = np.random.default_rng(0)
    for students in range(3, 60):
        answers = {f"Q{k}": rng.integers(0, 3, students) for k in range(2)}
        keys = {
            "id": [f"s{k}" for k in range(students)],
            "c": [f"C{k // 3}" for k in range(students)],
        }
        assert Reading(pl.DataFrame(keys | answers)).collect(["c"]).height == students


@pytest.mark.parametrize("order", ["c", "q"])
def test_chance_drops_no_row_of_small_and_like_minded_classes(order):
    """Empty, unanimous and equal classes add up in every question at once."""
    rng = np.random.default_rng(0)
    for _ in range(150):
        rows = []
        for course in range(rng.integers(2, 7)):
            students, shares = rng.choice([0, 4, 8, 16]), rng.choice([[1, 0, 0], [0.8, 0.2, 0]])
            usual = rng.multinomial(students, shares)
            for question in range(6):
                cells = usual if rng.random() < 0.8 else rng.multinomial(students, shares)
                rows.append((f"C{course}", f"Q{question}", *map(int, cells)))
        table = pl.DataFrame(rows, list("cqxyz"), orient="row").sort(order, maintain_order=True)
        assert Reading(table).collect(["x"]).height == table.height
